import { isAbsolute, resolve } from "node:path";
import { runInNewContext } from "node:vm";
import * as z from "zod";
import { type Folder, isHidden, locate } from "./folder.ts";
import { filesIn } from "./list-files.ts";
import { linesWithin } from "./read-file.ts";
import { clip, readForShowing } from "./text-file.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

const MAX_HITS = 100;
const MAX_HIT_CHARS = 240;
const FILES_AT_ONCE = 100;
const BATCH_TIMEOUT_MS = 2000;

interface Source {
  path: string;
  text: string;
}

export function searchTool(folder: Folder): ToolDefinition {
  return defineTool({
    name: "search",
    description: "Find lines by regular expression. `glob` may also be a log's path.",
    schema: z.object({ pattern: z.string(), glob: z.string().optional() }),
    subject: ({ pattern }) => pattern,
    async run({ pattern, glob }, { maxChars, signal }) {
      const expression = pattern.startsWith("(?i)") ? new RegExp(pattern.slice(4), "i") : new RegExp(pattern);
      const paths =
        glob && isAbsolute(glob) ? [await locate(folder, glob, "read")] : await filesIn(folder.cwd, glob);
      const hits: string[] = [];
      for (let at = 0; at < paths.length && hits.length <= MAX_HITS; at += FILES_AT_ONCE) {
        signal.throwIfAborted();
        const sources = await Promise.all(
          paths.slice(at, at + FILES_AT_ONCE).map((path) => load(folder, path)),
        );
        hits.push(...withTimeLimit(() => sources.flatMap((source) => hitsIn(source, expression))));
      }
      const shown = linesWithin(hits.slice(0, MAX_HITS), maxChars);
      if (shown.length < hits.length) shown.push("[There are more. Narrow the pattern or the glob.]");
      return shown.join("\n") || "No line matches.";
    },
  });
}

async function load(folder: Folder, path: string): Promise<Source> {
  const absolute = resolve(folder.cwd, path);
  const text = isHidden(folder, absolute) ? "" : await readForShowing(absolute).catch(() => "");
  return { path, text: text ?? "" };
}

function hitsIn({ path, text }: Source, expression: RegExp): string[] {
  const hits: string[] = [];
  for (const [index, line] of text ? text.split("\n").entries() : []) {
    if (expression.test(line)) hits.push(`${path}:${index + 1}: ${clip(line.trim(), MAX_HIT_CHARS)}`);
    if (hits.length > MAX_HITS) break;
  }
  return hits;
}

/** A model's pattern can backtrack for ever, and only `vm` can interrupt that. */
function withTimeLimit(match: () => string[]): string[] {
  try {
    return runInNewContext("match()", { match }, { timeout: BATCH_TIMEOUT_MS }) as string[];
  } catch {
    throw new Error("That pattern takes too long. Use a simpler one.");
  }
}
