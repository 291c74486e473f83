import { dirname, join } from "node:path";
import { has, textIn } from "./project-folder.ts";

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
  /** The versions that its lockfile allows, as `name==version`. */
  locked: string[];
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

export function pythonNeeds(cwd: string, usesPytest: boolean): PythonNeeds {
  const pyproject = textIn(cwd, "pyproject.toml");
  const setup = textIn(cwd, "setup.py") + textIn(cwd, "setup.cfg");
  const [project, extras, groups] = ["project", "project.optional-dependencies", "dependency-groups"].map(
    (name) => table(pyproject, name),
  );
  const extra = FOR_TESTS.find((name) => list(extras, name).length > 0);
  const files = REQUIREMENTS_FILES.filter((name) => has(cwd, name));
  const installed = [
    ...list(project, "dependencies"),
    ...(extra ? list(extras, extra) : []),
    ...list(setup, "install_requires"),
    ...files.flatMap((name) => requirementsIn(cwd, name)),
    ...poetryDependencies(pyproject),
  ];
  const tools = FOR_TESTS.flatMap((name) => list(groups, name));
  if (usesPytest && ![...installed, ...tools].some((each) => /^pytest(?![\w-])/.test(each)))
    tools.push("pytest");
  return {
    isPackage: has(cwd, "setup.py") || /^\[(project|build-system|tool\.poetry)\]/m.test(pyproject),
    isBuilt: BUILT.test(pyproject + setup),
    extra,
    files,
    tools,
    requirements: [...installed, ...tools],
    locked: pairs(
      textIn(cwd, "uv.lock") + textIn(cwd, "poetry.lock"),
      /^name = "(.+)"\r?\nversion = "(.+)"(?!\r?\nsource = \{ editable)/gm,
      "==",
    ),
    python: /^requires-python *= *["'](.*)["']/m.exec(project ?? "")?.[1] ?? "",
    scripts: ["project.scripts", "tool.poetry.scripts"].flatMap((name) =>
      pairs(table(pyproject, name), /^"?([\w.-]+)"? *= *["']([\w.]+:[\w.]+)/gm, "="),
    ),
  };
}

function table(toml: string, name: string): string {
  return toml.split(/^(?=\[)/m).find((part) => part.startsWith(`[${name}]`)) ?? "";
}

/** The strings of `key = [...]`, in TOML or in Python. */
function list(text: string | undefined, key: string): string[] {
  const start = new RegExp(`(?<![\\w.-])${key} *= *\\[`).exec(text ?? "");
  if (!text || !start) return [];
  const items: string[] = [];
  for (const [token] of text
    .slice(start.index + start[0].length)
    .matchAll(/"[^"\n]*"|'[^'\n]*'|#.*|\{.*\}|\]/g)) {
    if (token === "]") break;
    if (/^["']/.test(token)) items.push(token.slice(1, -1));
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

/** By name alone: Poetry writes versions in a way of its own, and its lockfile has them. */
function poetryDependencies(pyproject: string): string[] {
  return ["", "dev-", ...FOR_TESTS.map((name) => `group.${name}.`)]
    .flatMap((group) => table(pyproject, `tool.poetry.${group}dependencies`).split("\n"))
    .flatMap(
      (line) => /^(?!python[ =]|.*\b(?:optional|markers|python|platform) *=)[\w.-]+(?= *=)/.exec(line) ?? [],
    );
}

function pairs(text: string, pattern: RegExp, separator: string): string[] {
  return [...text.matchAll(pattern)].map((match) => match.slice(1).join(separator));
}
