import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathWithin } from "../../shell/paths.ts";
import { isManifest } from "./declarations.ts";
import { parsePackage } from "./manifest.ts";
import { commandAndFolder } from "./stages.ts";
import { foldersUp, infer, type ProjectFolder } from "./toolchains.ts";
import { isWritten, scriptCalledBy } from "./toolchains/node-scripts.ts";
import { has, textIn } from "./toolchains/project-folder.ts";

const PAPERWORK = /^(\..*|.*\.(md|txt)|licen[cs]e.*|prd\.json|docs|specs|openspec)$/i;
const NEEDS_MANIFEST = /^(npm|npx|pnpm|yarn|bun|cargo|go|make|uv|poetry|pip3?|mvn|dotnet|bundle|composer)\b/;

/** Whether the folder holds no code yet: at most plans, notes and settings. */
export function isBlank(folder: string): boolean {
  return readdirSync(folder).every((name) => PAPERWORK.test(name));
}

/** Whether there is no manifest in the project's folder, or anywhere below it among the `tracked` paths. */
export function isNewProject(place: ProjectFolder, tracked: readonly string[]): boolean {
  const isOwn = (path: string): boolean => pathWithin(place.cwd, join(place.root, path)) !== undefined;
  return infer(place) === undefined && !tracked.filter(isManifest).some(isOwn);
}

/** Whether a command that has failed did so because its project, or its script, is yet to be written. */
export function isPremature(command: string, place: ProjectFolder, isNew: boolean): boolean {
  return (isNew && (isBlank(place.cwd) || NEEDS_MANIFEST.test(command))) || lacksScript(command, place);
}

function lacksScript(line: string, { root, cwd }: ProjectFolder): boolean {
  const { folder = ".", command = "" } = commandAndFolder(line) ?? {};
  const name = scriptCalledBy(command);
  // The other forms may mean a program or the tool's own command, as `yarn jest` and `bun test` do.
  if (!name || !/ run |^(npm|pnpm|yarn) test$/.test(command)) return false;
  const start = resolve(cwd, folder);
  const home = existsSync(start) && foldersUp({ root, cwd: start }).find((each) => has(each, "package.json"));
  if (!home) return true;
  const scripts = parsePackage(textIn(home, "package.json"))?.scripts;
  return scripts !== undefined && !isWritten(scripts[name]) && !has(home, `node_modules/.bin/${name}`);
}
