import { readdirSync } from "node:fs";
import { realpath, rm, writeFile } from "node:fs/promises";
import { join, posix, relative, sep } from "node:path";
import picomatch from "picomatch";
import type { FileChange } from "../../repo/change.ts";
import { textIfAny } from "../../shell/files.ts";
import { MAKEFILES, rulesBehind, rulesOf, settingsOf } from "../project/makefile.ts";
import { parsePackage } from "../project/manifest.ts";
import type { ProjectFolder } from "../project/toolchains.ts";
import { calledScripts, hooksAround } from "../project/toolchains/node-scripts.ts";
import type { WorkspaceSite } from "../project/workspace-site.ts";
import { asksToChange } from "./asked-for.ts";
import { type Invoked, invokedBy, isTestFile } from "./scripts.ts";

/** A script that a check executes, and that the change has rewritten. */
export interface Rewritten {
  /** From the repository's root. */
  path: string;
  /** For a person: the file, or the script within it. */
  label: string;
  /** Whether a task's description asks for this very script to change. */
  isNamedIn(description: string): boolean;
  /** For a script within a file: the file with that script as it was. Otherwise the whole file goes back. */
  revert?: (current: string) => string;
}

export interface Comparison {
  site: ProjectFolder;
  diff: readonly FileChange[];
  /** A changed file's text before the change. */
  before(path: string): Promise<string | undefined>;
}

/** These decide what `npm test` runs as surely as the script does. */
const RUNNER_SETTINGS = [".npmrc", ".yarnrc", ".yarnrc.yml"];
const ASSERTION =
  /assert|expect|should|equal|\bok\(|throw|raise|fail|\bt\.\w+\(|exit(Code)?\s*[(=]\s*[^0\s)]/i;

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
    rewrittenRecipes(invoked, cwd, comparison),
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

async function rewrittenFiles(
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

/** A package manager may reach any package, so each one that the change touches is looked at. */
function packageFolders({ packageScripts }: Invoked, cwd: string, { diff }: Comparison): string[] {
  if (packageScripts.length === 0) return [];
  const folders = new Set([cwd, "."]);
  for (const { path, from = path } of diff) {
    for (let folder = posix.dirname(from); !folders.has(folder); folder = posix.dirname(folder))
      folders.add(folder);
  }
  return [...folders];
}

async function rewrittenInPackage(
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

/** Only a check's own recipes go back: a task may well add a source file to the Makefile's lists. */
async function rewrittenRecipes(
  { makeTargets }: Invoked,
  cwd: string,
  comparison: Comparison,
): Promise<Rewritten[]> {
  if (makeTargets.length === 0) return [];
  const makefiles = MAKEFILES.map((name) => posix.join(cwd, name));
  const path = makefiles.find((file) => existed(file, comparison));
  if (!path) return [];
  const [old, current] = [await before(path, comparison), now(path, comparison)];
  const rules = rulesBehind(makeTargets, old);
  const recipes = [...rules.values()].map(({ recipe }) => recipe).join("\n");
  const inner = { ...invokedBy(recipes.replaceAll(/^\t[@+-]*/gm, "")), makeTargets: [] };
  // Make would read these in its place.
  const standIns = makefiles.slice(0, makefiles.indexOf(path)).filter((file) => isAdded(file, comparison));
  const rewritten = [...(await rewrittenAmong(inner, cwd, comparison)), ...standIns.map(wholeFile)];
  if (settingsOf(recipes, old) !== settingsOf(recipes, current)) return [...rewritten, wholeFile(path)];

  const currentRules = rulesOf(current);
  for (const [target, { needs, recipe }] of rules) {
    const changed = currentRules.get(target);
    if (changed?.recipe === recipe && needs.every((step) => changed.needs.includes(step))) continue;
    rewritten.push({
      path,
      label: `the ${target} target in ${path}`,
      isNamedIn: (description) =>
        asksToChange(description, [`${target} target`], [`make ${target}`, ...MAKEFILES]),
      revert: (text) => `${text}\n${target}: ${needs.join(" ")}\n${recipe}`,
    });
  }
  return rewritten;
}

function wholeFile(path: string): Rewritten {
  const names = path.split("/").map((_, at, parts) => parts.slice(at).join("/"));
  const commands = names.map((name) => `./${name}`);
  return { path, label: path, isNamedIn: (description) => asksToChange(description, names, commands) };
}

function isChanged(path: string, { diff }: Comparison): boolean {
  return diff.some((file) => (file.from ?? file.path) === path && file.status !== "added");
}

function isAdded(path: string, { diff }: Comparison): boolean {
  return diff.some((file) => file.path === path && file.status === "added");
}

/** By its exact name, also on a disk that takes `makefile` for `Makefile`. */
function existed(path: string, comparison: Comparison): boolean {
  if (isChanged(path, comparison)) return true;
  if (comparison.diff.some((file) => file.path === path) || now(path, comparison) === undefined) return false;
  return readdirSync(join(comparison.site.root, posix.dirname(path))).includes(posix.basename(path));
}

function now(path: string, { site }: Comparison): string | undefined {
  return textIfAny(join(site.root, path));
}

async function before(path: string, comparison: Comparison): Promise<string | undefined> {
  return isChanged(path, comparison) ? comparison.before(path) : now(path, comparison);
}
