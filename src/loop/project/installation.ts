import { posix } from "node:path";
import { makeWayFor, pathWithin } from "../../repo/disk.ts";
import type { CheckResult } from "../run/events.ts";
import { infer } from "./toolchains.ts";
import { isInstalled } from "./toolchains/node-modules.ts";
import { nodeProject } from "./toolchains/node-project.ts";
import { installCommand, installScripts } from "./toolchains/node.ts";
import type { Place } from "./toolchains/place.ts";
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

export interface Installation {
  site: WorkspaceSite;
  checkout: Place;
  /** The plan's own Setup. With none, it is inferred. */
  stated: readonly string[];
  /** Whether the workspace declares the packages that the checkout's `node_modules` was installed for. */
  sameNodePackages: boolean;
}

/** Commands to run in turn. Each is answered with its result, and none follows one that failed. */
type Steps<Return = void> = AsyncGenerator<string, Return, CheckResult>;

/** What Setup does in a workspace that has its copies. What the user has installed stands in for an inferred install. */
export async function* installSteps(installation: Installation): Steps {
  const { site, checkout, stated } = installation;
  const usesPython = pythonFolders(site).length > 0;
  if (usesPython) refuseCheckoutOnPythonPath(checkout);
  const hasPythonPackages = usesPython && (yield* borrowVenv(installation));
  const commands = stated.length > 0 ? stated : inferredSteps(installation, hasPythonPackages);
  for (const command of commands) yield command;
  const fence = usesPython && commands.length > 0 && (await fenceCommand(site));
  if (fence) yield fence;
}

function inferredSteps({ site, sameNodePackages }: Installation, hasPythonPackages: boolean): string[] {
  const node = nodeProject(site);
  const pythonInstall = pythonProject(site)?.install;
  return (infer(site)?.setup ?? []).flatMap((command) => {
    if (command === pythonInstall && hasPythonPackages) return [];
    const isCopied = node && command === installCommand(node) && sameNodePackages && isInstalled(node);
    return isCopied ? installScripts(node) : [command];
  });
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
  const { output } = yield project ? command : `${command} || true`;
  return lacksNothing(output) && !project?.needs.isBuilt;
}
