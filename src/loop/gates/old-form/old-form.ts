// A check must also pass with the scripts that it executes as they were, or a change could weaken its own judge.
import { rm, writeFile } from "node:fs/promises";
import { join, posix, relative, sep } from "node:path";
import { textIfAny } from "../../../shell/files.ts";
import type { WorkspaceSite } from "../../project/workspace-site.ts";
import { type Invoked, invokedBy } from "../scripts.ts";
import { before, type Comparison } from "./comparison.ts";
import { rewrittenFiles } from "./files.ts";
import { packageFolders, rewrittenInPackage } from "./package-scripts.ts";
import { rewrittenRecipes } from "./recipes.ts";
import type { Rewritten } from "./rewritten.ts";

/** The workspace must hold the change. */
export async function rewrittenScripts(check: string, comparison: Comparison): Promise<Rewritten[]> {
  const cwd = relative(comparison.site.root, comparison.site.cwd).replaceAll(sep, "/") || ".";
  const invoked = invokedBy(check);
  // A shell script that only wraps `npm test` or `make test` is no way around them.
  for (const file of invoked.files.filter((path) => path.endsWith(".sh"))) {
    const wrapped = invokedBy((await before(posix.join(cwd, file), comparison)) ?? "");
    invoked.packageScripts.push(...wrapped.packageScripts);
    invoked.makeTargets.push(...wrapped.makeTargets);
  }
  const found = await rewrittenAmong(invoked, cwd, comparison);
  return [...new Map(found.map((script) => [script.label, script])).values()];
}

async function rewrittenAmong(invoked: Invoked, cwd: string, comparison: Comparison): Promise<Rewritten[]> {
  const found = await Promise.all([
    rewrittenFiles(invoked.files, cwd, comparison),
    rewrittenRecipes(invoked, cwd, comparison, (inner) => rewrittenAmong(inner, cwd, comparison)),
    ...packageFolders(invoked, cwd, comparison).map((folder) =>
      rewrittenInPackage(invoked, folder, comparison),
    ),
  ]);
  return found.flat();
}

export async function putBack(
  scripts: readonly Rewritten[],
  site: WorkspaceSite,
  base: string,
): Promise<void> {
  const whole = scripts.filter(({ revert }) => !revert).map(({ path }) => path);
  if (whole.length > 0) await site.workspace.restore(whole, base);
  for (const { path, revert } of scripts) {
    if (!revert) continue;
    const file = join(site.root, path);
    const text = revert(textIfAny(file) ?? "");
    // The change may have made it a link to somewhere else.
    await rm(file, { force: true, recursive: true });
    await writeFile(file, text);
  }
}
