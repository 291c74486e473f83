// Git does not do the walk: there may be no repository, and a workspace's `.git` is the model's.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { textIfAny } from "../../shell/files.ts";

const NEVER_WALKED = new Set([".git", "node_modules"]);

/** The rules of the `.gitignore` files above a folder. `prefix` is its path from the topmost, with a closing slash. */
interface Rules {
  matcher: Ignore;
  prefix: string;
}

interface Options {
  gitignore?: boolean;
  /** Files that count although a rule ignores them, by their full paths. */
  tracked?: Iterable<string> | undefined;
}

/** Sorted, relative paths, from a walk that follows no link, and enters an ignored folder only for what is tracked. */
export async function filesIn(
  cwd: string,
  { gitignore = true, tracked = [] }: Options = {},
): Promise<string[]> {
  const top = (gitignore && rulesAbove(cwd)) || noRules();
  const exempt = withFoldersAbove(tracked);
  const paths: string[] = [];
  const visit = async (folder: string, above: Rules): Promise<void> => {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const hasOwn = gitignore && entries.some(({ name }) => name === ".gitignore");
    const { matcher, prefix } = hasOwn ? withThoseIn(folder, above) : above;
    const visits = [];
    for (const entry of entries) {
      const path = `${prefix}${entry.name}${entry.isDirectory() ? "/" : ""}`;
      const isIgnored = matcher.ignores(path) && !exempt.has(join(folder, entry.name));
      if (isIgnored || NEVER_WALKED.has(entry.name)) continue;
      if (entry.isFile()) paths.push(path.slice(top.prefix.length));
      if (entry.isDirectory()) visits.push(visit(join(folder, entry.name), { matcher, prefix: path }));
    }
    await Promise.all(visits);
  };
  await visit(cwd, top);
  return paths.sort();
}

function withFoldersAbove(files: Iterable<string>): Set<string> {
  const paths = new Set(files);
  for (const path of paths) paths.add(dirname(path));
  return paths;
}

/** Undefined outside a repository. */
function rulesAbove(folder: string): Rules | undefined {
  if (existsSync(join(folder, ".git"))) return noRules();
  const parent = dirname(folder);
  const above = parent === folder ? undefined : rulesAbove(parent);
  return (
    above && { matcher: withThoseIn(parent, above).matcher, prefix: `${above.prefix}${basename(folder)}/` }
  );
}

function noRules(): Rules {
  return {
    matcher: ignore({ ignorecase: process.platform !== "linux", allowRelativePaths: true }),
    prefix: "",
  };
}

function withThoseIn(folder: string, { matcher, prefix }: Rules): Rules {
  const text = textIfAny(join(folder, ".gitignore"))?.replace(/^\uFEFF/, "") ?? "";
  const patterns = text.split(/\r?\n/).flatMap((line) => seenFromTop(line, prefix) ?? []);
  return { matcher: noRules().matcher.add(matcher).add(patterns), prefix };
}

/** A pattern holds from its own file's folder down: right there if it has a slash before its end, else at any depth. */
function seenFromTop(line: string, prefix: string): string | undefined {
  const [, negation = "", leadingSlash, pattern = ""] = /^(?!#)(!?)(\/?)(.*)$/s.exec(line) ?? [];
  if (!pattern.trim()) return undefined;
  const isAnchored = leadingSlash || /\/ *[^ ]/.test(pattern);
  const escapedPrefix = prefix.replaceAll(/[\\*?[]/g, "\\$&");
  return `${negation}/${escapedPrefix}${isAnchored ? "" : "**/"}${pattern}`;
}
