import { posix } from "node:path";
import { parsePackage } from "../../project/manifest.ts";
import { calledScripts, hooksAround } from "../../project/toolchains/node-scripts.ts";
import { asksToChange } from "../asked-for.ts";
import { type Invoked, invokedBy } from "../scripts.ts";
import { before, type Comparison, isAdded, now } from "./comparison.ts";
import { rewrittenFiles } from "./files.ts";
import { type Rewritten, wholeFile } from "./rewritten.ts";

/** These decide what `npm test` runs as surely as the script does. */
const RUNNER_SETTINGS = [".npmrc", ".yarnrc", ".yarnrc.yml"];

/** A package manager may reach any package, so each one that the change touches is looked at. */
export function packageFolders({ packageScripts }: Invoked, cwd: string, { diff }: Comparison): string[] {
  if (packageScripts.length === 0) return [];
  const folders = new Set([cwd, "."]);
  for (const { path, from = path } of diff) {
    for (let folder = posix.dirname(from); !folders.has(folder); folder = posix.dirname(folder))
      folders.add(folder);
  }
  return [...folders];
}

export async function rewrittenInPackage(
  invoked: Invoked,
  folder: string,
  comparison: Comparison,
): Promise<Rewritten[]> {
  const path = posix.join(folder, "package.json");
  const old = parsePackage(await before(path, comparison))?.scripts;
  if (!old || isAdded(path, comparison)) return [];
  const current = parsePackage(now(path, comparison))?.scripts;
  if (!current) {
    const isNamedIn = (description: string): boolean =>
      folder !== "." && asksToChange(description, [folder], []);
    return [{ path, label: path, isNamedIn }];
  }

  const names = calledScripts(invoked.packageScripts, old).flatMap(hooksAround);
  const scripts = names
    .filter((name) => old[name] !== current[name])
    .map((name) => packageScript(path, name, old[name]));
  const files = names.flatMap((name) => invokedBy(old[name] ?? "").files);
  const settings = RUNNER_SETTINGS.map((name) => posix.join(folder, name)).filter(
    (file) => names.length > 0 && comparison.diff.some((change) => change.path === file),
  );
  return [...scripts, ...(await rewrittenFiles(files, folder, comparison)), ...settings.map(wholeFile)];
}

function packageScript(path: string, name: string, old: string | undefined): Rewritten {
  const phrases = [`scripts.${name}`, `${name} script`, `script ${name}`, `${name} 脚本`, `${name} 腳本`];
  const commands = ["npm", "npm run", "pnpm", "yarn"].map((tool) => `${tool} ${name}`);
  return {
    path,
    label: `the ${name} script in ${path}`,
    isNamedIn: (description) => asksToChange(description, phrases, commands),
    revert(current) {
      const manifest = parsePackage(current);
      return JSON.stringify({
        ...manifest,
        packageManager: manifest?.packageManager || undefined,
        scripts: { ...manifest?.scripts, [name]: old },
      });
    },
  };
}
