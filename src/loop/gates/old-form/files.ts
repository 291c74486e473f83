import { realpath } from "node:fs/promises";
import { join, posix, relative, sep } from "node:path";
import picomatch from "picomatch";
import { isTestFile } from "../scripts.ts";
import { type Comparison, isChanged, now } from "./comparison.ts";
import { type Rewritten, wholeFile } from "./rewritten.ts";

const ASSERTION =
  /assert|expect|should|equal|\bok\(|throw|raise|fail|\bt\.\w+\(|exit(Code)?\s*[(=]\s*[^0\s)]/i;

export async function rewrittenFiles(
  files: readonly string[],
  folder: string,
  comparison: Comparison,
): Promise<Rewritten[]> {
  const rewritten: Rewritten[] = [];
  const paths = await Promise.all(files.map((file) => pathsMeant(posix.join(folder, file), comparison)));
  for (const path of paths.flat()) {
    if (!isChanged(path, comparison)) continue;
    // Test files are the Reviewer's to judge, unless nothing in them can fail any more.
    const gutted = async (): Promise<boolean> =>
      canFail((await comparison.before(path)) ?? "") && !canFail(now(path, comparison) ?? "");
    if (!isTestFile(path) || (await gutted())) rewritten.push(wholeFile(path));
  }
  return rewritten;
}

/** What a glob matches, or else the path and the file that it is a link to. */
async function pathsMeant(path: string, { site, diff }: Comparison): Promise<string[]> {
  if (path.includes("*"))
    return diff.map((file) => file.from ?? file.path).filter((each) => picomatch.isMatch(each, path));
  const real = await realpath(join(site.root, path)).catch(() => undefined);
  return real ? [path, relative(site.root, real).replaceAll(sep, "/")] : [path];
}

function canFail(source: string): boolean {
  const code = source
    .replaceAll(/"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\*[^]*?\*\/|\/\/.*/g, "")
    .replaceAll(/^[ \t]*(#|import\b|from\b|.*\brequire\([^)]*\);?\s*$).*$/gm, "");
  const exit = code.search(/^(process\.|sys\.)?exit\(0?\)/m);
  return ASSERTION.test(exit === -1 ? code : code.slice(0, exit));
}
