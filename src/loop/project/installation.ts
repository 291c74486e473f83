import { posix, resolve } from "node:path";
import { makeWayFor } from "../../repo/disk.ts";
import { pathWithin } from "../../shell/paths.ts";
import type { CheckResult } from "../run/events.ts";
import { isBareNodeInstall, isPlainInstall } from "./plain-install.ts";
import { chainOf, commandAndFolder } from "./stages.ts";
import { infer } from "./toolchains.ts";
import { isInstalled } from "./toolchains/node-modules.ts";
import { type NodeProject, nodeProject } from "./toolchains/node-project.ts";
import { installCommand, installScripts } from "./toolchains/node.ts";
import type { ProjectFolder } from "./toolchains/project-folder.ts";
import { pythonProject } from "./toolchains/python.ts";
import {
  borrowCommand,
  fenceCommand,
  interpreterFor,
  lacksNothing,
  pythonFolders,
  refuseCheckoutOnPythonPath,
} from "./toolchains/venv.ts";
import type { WorkspaceSite } from "./workspace-site.ts";

const MAKES_VENV = /\buv (venv|sync)\b|(-m venv|virtualenv) [^&|;\n]{0,200}\.venv\b/;
const INSTALLS_PYTHON_PROJECT = / (-e|--editable) |\buv sync\b|\bpoetry install\b/;

export interface Installation {
  site: WorkspaceSite;
  checkout: ProjectFolder;
  /** The plan's own Setup. With none, it is inferred. */
  stated: readonly string[];
  /** Whether the workspace declares the packages that the checkout's `node_modules` was installed for. */
  sameNodePackages: (project: NodeProject) => boolean;
}

export interface SetupStep {
  command: string;
  /** What must run again in its place once the code has changed. */
  rebuild: string[];
}

/** Steps to run in turn. Each is answered with its result, and none follows one that failed. */
type Steps<Return = void> = AsyncGenerator<SetupStep, Return, CheckResult>;

/** What Setup does in a workspace that has its copies. What the user has installed stands in for an install. */
export async function* installSteps(installation: Installation): Steps {
  const { site, checkout, stated } = installation;
  const usesPython = pythonFolders(site).length > 0;
  if (usesPython) refuseCheckoutOnPythonPath(checkout);
  const hasPythonPackages = usesPython && (yield* borrowVenv(installation));
  const commands = stated.length > 0 ? stated.flatMap(installsApart) : inferred(site, hasPythonPackages);
  for (const command of commands) for (const step of stepsFor(command, installation)) yield step;
  const fence = usesPython && commands.length > 0 && (await fenceCommand(site));
  if (fence) yield { command: fence, rebuild: [] };
}

/** Of `npm ci && npm run build`, only the build is to run again. */
export function installsApart(command: string): string[] {
  const stages = chainOf(command);
  return stages.some(isPlainInstall) ? stages : [command];
}

function inferred(site: ProjectFolder, hasPythonPackages: boolean): string[] {
  const borrowed = hasPythonPackages && pythonProject(site)?.install;
  return (infer(site)?.setup ?? []).filter((command) => command !== borrowed);
}

function stepsFor(command: string, { site, sameNodePackages }: Installation): SetupStep[] {
  const { project, scripts = [] } = nodeInstall(command, site) ?? {};
  if (project && sameNodePackages(project) && isInstalled(project))
    return scripts.map((script) => ({ command: script, rebuild: [script] }));
  if (project) return [{ command, rebuild: scripts }];
  const compiles = INSTALLS_PYTHON_PROJECT.test(command) && pythonProject(site)?.needs.isBuilt;
  return [{ command, rebuild: isPlainInstall(command) && !compiles ? [] : [command] }];
}

/** The project whose declared packages this command installs, and its own scripts that run with that. */
function nodeInstall(
  line: string,
  site: ProjectFolder,
): { project: NodeProject; scripts: string[] } | undefined {
  const own = nodeProject(site);
  if (own && line === installCommand(own)) return { project: own, scripts: installScripts(own) };
  const { folder = ".", command = "" } = commandAndFolder(line) ?? {};
  const project = isBareNodeInstall(command) && nodeProject({ ...site, cwd: resolve(site.cwd, folder) });
  return project ? { project, scripts: installScripts(project, site.cwd) } : undefined;
}

/** Tells whether the borrowed packages are all that the project needs. Even if not, an install now stays in the workspace. */
async function* borrowVenv({ site, checkout, stated }: Installation): Steps<boolean> {
  const project = pythonProject(site);
  const interpreter = interpreterFor(checkout);
  await makeWayFor(site.root, posix.join(pathWithin(site.root, site.cwd) ?? "", ".venv"));
  if (!interpreter || stated.some((command) => MAKES_VENV.test(command))) return false;
  // Unless the user has chosen a Python, uv and Poetry do.
  const choosesOwn = project?.tool === "uv" || (project?.tool === "poetry" && stated.length === 0);
  if (!interpreter.isChosen && choosesOwn) return false;
  const alias = !stated.some((command) => /-m venv|virtualenv/.test(command));
  const command = await borrowCommand(interpreter, checkout, site, { project, alias });
  // A broken Python must not stop a project that only has some in a corner, such as its docs.
  const { output } = yield { command: project ? command : `${command} || true`, rebuild: [] };
  return lacksNothing(output) && !project?.needs.isBuilt;
}
