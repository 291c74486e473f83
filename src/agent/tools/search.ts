import { resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import * as z from "zod";
import { clip } from "../../shell/clip.ts";
import { escapeRegExp } from "../../shell/regexp.ts";
import { filesMatching } from "./find-files.ts";
import { type Folder, isHidden } from "./folder.ts";
import { linesWithin, readForShowing } from "./text-file.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

const MAX_HITS = 100;
const MAX_HIT_CHARS = 240;
const BATCH_FILES = 200;
const BATCH_CHARS = 2 ** 21;
const MS_PER_BATCH = 2000;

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
      const expression = expressionFor(pattern);
      const hits: string[] = [];
      for (const { sources, chars } of batches(folder, await filesMatching(folder, glob))) {
        hits.push(...withTimeLimit(chars, () => sources.flatMap((source) => hitsIn(source, expression))));
        if (hits.length > MAX_HITS) break;
        await nextTurn(undefined, { signal });
      }
      const shown = linesWithin(hits.slice(0, MAX_HITS), maxChars);
      if (shown.length < hits.length) shown.push("[There are more. Narrow the pattern or the glob.]");
      return shown.join("\n") || "No line matches.";
    },
  });
}

/** Models write grep's `(?i)`, and code such as `app.get(` that is no regular expression. */
function expressionFor(pattern: string): RegExp {
  const [source, flags] = pattern.startsWith("(?i)") ? [pattern.slice(4), "i"] : [pattern, ""];
  try {
    return new RegExp(source, flags);
  } catch {
    return new RegExp(source.split("|").filter(Boolean).map(escapeRegExp).join("|"), flags);
  }
}

/** A few files at a time, so that memory stays small and the editor stays responsive. */
function* batches(folder: Folder, paths: readonly string[]): Generator<{ sources: Source[]; chars: number }> {
  let batch = { sources: new Array<Source>(), chars: 0 };
  for (const path of paths) {
    const text = searchable(folder, resolve(folder.cwd, path));
    batch.sources.push({ path, text });
    batch.chars += text.length;
    if (batch.sources.length < BATCH_FILES && batch.chars < BATCH_CHARS) continue;
    yield batch;
    batch = { sources: [], chars: 0 };
  }
  yield batch;
}

function searchable(folder: Folder, path: string): string {
  try {
    return isHidden(folder, path) ? "" : (readForShowing(path) ?? "");
  } catch {
    return "";
  }
}

function hitsIn({ path, text }: Source, expression: RegExp): string[] {
  const hits: string[] = [];
  for (const [index, line] of text ? text.split("\n").entries() : []) {
    const at = line.search(expression);
    if (at >= 0) hits.push(`${path}:${index + 1}: ${around(line, at)}`);
    if (hits.length > MAX_HITS) break;
  }
  return hits;
}

function around(line: string, at: number): string {
  const isFarIn = line.length > MAX_HIT_CHARS && at > MAX_HIT_CHARS / 2;
  return clip(isFarIn ? `…${line.slice(at - MAX_HIT_CHARS / 4).toWellFormed()}` : line.trim(), MAX_HIT_CHARS);
}

/** A model's pattern can backtrack for ever, and only `vm` can interrupt that. */
function withTimeLimit(chars: number, match: () => string[]): string[] {
  const timeout = Math.round(MS_PER_BATCH * Math.max(1, Math.sqrt(chars / BATCH_CHARS)));
  try {
    return runInNewContext("match()", { match }, { timeout }) as string[];
  } catch {
    throw new Error("That pattern takes too long. Use a simpler one.");
  }
}
