import { dirname, join } from "node:path";
import * as z from "zod";
import { has, textIn, tomlIn } from "./project-folder.ts";
import type { Pyproject } from "./pyproject.ts";

/** What a Python project declares that its environment must hold. */
export interface PythonNeeds {
  /** Whether the project itself is installed, and not only what it requires. */
  isPackage: boolean;
  /** Whether installing it compiles or generates something, so that its sources alone do not run. */
  isBuilt: boolean;
  /** The extra that holds its test tools. */
  extra: string | undefined;
  /** Its requirements files. */
  files: string[];
  /** The test tools that neither those files nor the project itself bring. */
  tools: string[];
  /** All that it requires, as pip would read it. */
  requirements: string[];
  /** The versions of Python that it runs on. */
  python: string;
  /** Its commands, as `name=module:function`. */
  scripts: string[];
}

const MAX_NESTING = 3;
const FOR_TESTS = ["test", "tests", "testing", "dev"];
const REQUIREMENTS_FILES = [
  "requirements.txt",
  ...FOR_TESTS.flatMap((use) => [`requirements-${use}.txt`, `requirements_${use}.txt`]),
  ...FOR_TESTS.flatMap((use) => [`${use}-requirements.txt`, `requirements/${use}.txt`]),
];
const BUILT = /ext[_-]modules|cythonize|maturin|scikit[_-]build|mesonpy|version[_-]file|write_to/;
const SCRIPT = /^[\w.-]+=[\w.]+:[\w.]+/;

const lockSchema = z.object({
  package: z.array(
    z.object({
      name: z.string(),
      version: z.string().optional(),
      source: z.object({ editable: z.string().optional() }).optional(),
    }),
  ),
});

export function pythonNeeds(cwd: string, pyproject: Pyproject, usesPytest: boolean): PythonNeeds {
  const { project, tool } = pyproject;
  const setup = textIn(cwd, "setup.py") + textIn(cwd, "setup.cfg");
  const extras = project?.["optional-dependencies"] ?? {};
  const extra = FOR_TESTS.find((name) => extras[name]?.length);
  const files = REQUIREMENTS_FILES.filter((name) => has(cwd, name));
  const installed = [
    project?.dependencies,
    extra && extras[extra],
    installRequires(setup),
    ...files.map((name) => requirementsIn(cwd, name)),
    tool.poetry?.dependencies,
    tool.poetry?.["dev-dependencies"],
    ...FOR_TESTS.map((name) => tool.poetry?.group[name]?.dependencies),
  ].flatMap((list) => list ?? []);
  const tools = FOR_TESTS.flatMap((name) => pyproject["dependency-groups"][name] ?? []);
  if (usesPytest && ![...installed, ...tools].some((each) => /^pytest(?![\w-])/.test(each)))
    tools.push("pytest");
  return {
    isPackage: has(cwd, "setup.py") || Boolean(project ?? pyproject["build-system"] ?? tool.poetry),
    isBuilt: BUILT.test(textIn(cwd, "pyproject.toml") + setup),
    extra,
    files,
    tools,
    requirements: [...installed, ...tools],
    python: project?.["requires-python"] ?? "",
    scripts: Object.entries({ ...tool.poetry?.scripts, ...project?.scripts }).flatMap(
      (script) => SCRIPT.exec(script.join("=")) ?? [],
    ),
  };
}

/** The versions that a project's lockfile allows, as `name==version`. */
export function lockedVersions(cwd: string): string[] {
  return ["uv.lock", "poetry.lock"]
    .flatMap((name) => tomlIn(cwd, name, lockSchema)?.package ?? [])
    .flatMap(({ name, version, source }) => (version && !source?.editable ? `${name}==${version}` : []));
}

/** The strings of `install_requires = [...]`, in Python. */
function installRequires(setup: string): string[] {
  const rest = setup.split(/(?<![\w.-])install_requires *= *\[/)[1] ?? "";
  const items: string[] = [];
  for (const [token] of rest.matchAll(/"[^"\n]*"|'[^'\n]*'|#.*|\]/g)) {
    if (token === "]") break;
    if (!token.startsWith("#")) items.push(token.slice(1, -1));
  }
  return items;
}

function requirementsIn(cwd: string, file: string, depth = 0): string[] {
  return textIn(cwd, file)
    .split("\n")
    .map((line) => line.replace(/(^|\s)(#|--hash|\\).*/s, "").trim())
    .flatMap((line) => {
      const included = /^-r *(\S+)/.exec(line)?.[1];
      if (included && depth < MAX_NESTING)
        return requirementsIn(cwd, join(dirname(file), included), depth + 1);
      return /^\w/.test(line) ? [line] : [];
    });
}
