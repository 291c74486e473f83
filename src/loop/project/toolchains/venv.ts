import { mkdir, writeFile } from "node:fs/promises";
import { delimiter, dirname, join, relative, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { isWithin } from "../../../shell/paths.ts";
import { findProgram } from "../../../shell/programs.ts";
import { quote } from "../../../shell/quote.ts";
import { UserError } from "../../../user-error.ts";
import { foldersUp, has, type ProjectFolder } from "./project-folder.ts";
import { lockedVersions } from "./python-needs.ts";
import { PYTHON_MANIFESTS, type PythonProject } from "./python.ts";
import { VENV_PROGRAM } from "./venv-program.ts";

type WorkspaceFolder = ProjectFolder & { logDir: string };

/** The user's Python, whose packages a workspace borrows. */
export interface Interpreter {
  path: string;
  /** Whether it is of an environment that the user has made or activated, and not just the machine's. */
  isChosen: boolean;
}

/** The folders with a Python manifest: this one, or else those a little below it, as `backend/` is. */
export function pythonFolders({ cwd }: ProjectFolder): string[] {
  if (PYTHON_MANIFESTS.some((name) => has(cwd, name))) return [cwd];
  const patterns = PYTHON_MANIFESTS.flatMap((name) => [`*/${name}`, `*/*/${name}`]);
  const found = globSync(patterns, { cwd, ignore: ["node_modules/**"], followSymbolicLinks: false });
  return [...new Set(found.sort().map((path) => resolve(cwd, dirname(path))))];
}

/** The checkout's own environment, else the Python on the PATH. */
export function interpreterFor(checkout: ProjectFolder): Interpreter | undefined {
  const own = [...foldersUp(checkout), ...pythonFolders(checkout)]
    .flatMap((folder) => [".venv", "venv", "env"].map((name) => join(folder, name)))
    .flatMap((venv) => (has(venv, "pyvenv.cfg") ? pythonIn(venv) : []))[0];
  if (own) return { path: own, isChosen: true };
  const names = process.platform === "win32" ? ["python"] : ["python3", "python"];
  const path = names.flatMap((name) => findProgram(name) ?? [])[0];
  if (!path) return undefined;
  const prefix = dirname(dirname(path));
  // Conda activates its base environment unasked.
  return {
    path,
    isChosen: has(prefix, "pyvenv.cfg") || (has(prefix, "conda-meta") && !has(prefix, "condabin")),
  };
}

/** No environment of ours could come before it. */
export function refuseCheckoutOnPythonPath({ root }: ProjectFolder): void {
  const entries = (process.env["PYTHONPATH"] ?? "").split(delimiter);
  const inCheckout = entries.find((path) => resolve(path) === path && isWithin(path, root));
  if (inCheckout === undefined) return;
  throw new UserError(
    `PYTHONPATH names ${inCheckout}, so checks would run your checkout's code and not a task's. Unset it, or make it relative (PYTHONPATH=${relative(root, inCheckout) || "."}), and start again.`,
  );
}

/**
 * The command that gives a workspace a `.venv` on this interpreter's packages.
 * With `alias` it also goes by the name that the user's has. `lacksNothing` reads its output.
 */
export function borrowCommand(
  { path }: Interpreter,
  checkout: ProjectFolder,
  workspace: WorkspaceFolder,
  { project, alias }: { project: PythonProject | undefined; alias: boolean },
): Promise<string> {
  const { isPackage, requirements = [], scripts = [], python = "" } = project?.needs ?? {};
  return programCommand(path, workspace, {
    borrow: true,
    alias,
    checkout: checkout.root,
    workspace: workspace.root,
    sources: isPackage ? [has(workspace.cwd, "src") ? join(workspace.cwd, "src") : workspace.cwd] : [],
    requirements: [`python${python}`, ...requirements],
    locked: lockedVersions(workspace.cwd),
    scripts,
  });
}

export function lacksNothing(output: string): boolean {
  return output.includes("Nothing is lacking.");
}

/** The command that keeps a `.venv` which another tool made from falling back on the user's test tools. */
export async function fenceCommand(workspace: WorkspaceFolder): Promise<string | undefined> {
  const [python] = pythonIn(join(workspace.cwd, ".venv"));
  return python && programCommand(python, workspace, { borrow: false });
}

async function programCommand(python: string, { logDir }: WorkspaceFolder, request: object): Promise<string> {
  const [program, input] = [join(logDir, "make-venv.py"), join(logDir, "make-venv.json")];
  await mkdir(logDir, { recursive: true });
  await Promise.all([writeFile(program, VENV_PROGRAM), writeFile(input, JSON.stringify(request))]);
  return [python, program, input].map(quote).join(" ");
}

function pythonIn(venv: string): string[] {
  return ["bin/python", "Scripts/python.exe"]
    .filter((name) => has(venv, name))
    .map((name) => join(venv, name));
}
