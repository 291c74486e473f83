import { globSync } from "tinyglobby";
import { quote } from "../../../shell/quote.ts";
import { foldersUp, has, type Inferred, type ProjectFolder, textIn } from "./project-folder.ts";
import { type Pyproject, pyprojectIn } from "./pyproject.ts";
import { type PythonNeeds, pythonNeeds } from "./python-needs.ts";

export const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"];

const MAX_SAMPLED_TESTS = 20;

export interface PythonProject {
  needs: PythonNeeds;
  /** The tool that keeps the project's environment. */
  tool: "uv" | "poetry" | "pip";
  /** Installs into `.venv`. Undefined when there is nothing to install. */
  install: string | undefined;
  check: string | undefined;
}

export function python(where: ProjectFolder): Inferred | undefined {
  const project = pythonProject(where);
  if (!project) return undefined;
  const { install, check } = project;
  return { setup: install ? [install] : [], checks: check ? [check] : [] };
}

export function pythonProject(where: ProjectFolder): PythonProject | undefined {
  const { cwd } = where;
  if (!PYTHON_MANIFESTS.some((name) => has(cwd, name))) return undefined;
  const check = testCommand(cwd);
  const pyproject = pyprojectIn(cwd);
  const needs = pythonNeeds(cwd, pyproject, check === "python -m pytest");
  const tool = toolOf(where, pyproject);
  return { needs, tool, install: installCommand(tool, needs, where), check };
}

function toolOf(where: ProjectFolder, { tool }: Pyproject): PythonProject["tool"] {
  if (has(where.cwd, "poetry.lock")) return "poetry";
  if (tool.uv || (has(where.cwd, "pyproject.toml") && hasUvLock(where))) return "uv";
  return tool.poetry ? "poetry" : "pip";
}

function hasUvLock(where: ProjectFolder): boolean {
  return foldersUp(where).some((folder) => has(folder, "uv.lock"));
}

function installCommand(
  tool: PythonProject["tool"],
  needs: PythonNeeds,
  where: ProjectFolder,
): string | undefined {
  const { extra, files, tools, isPackage } = needs;
  if (tool === "poetry") {
    return `POETRY_VIRTUALENVS_IN_PROJECT=true poetry install${extra ? ` --extras ${extra}` : ""}`;
  }
  if (tool === "uv") {
    // A member of a uv workspace would else use the environment at the top.
    const here = has(where.cwd, "uv.lock") || !hasUvLock(where) ? "" : 'UV_PROJECT_ENVIRONMENT="$PWD/.venv" ';
    return `${here}uv sync${hasUvLock(where) ? " --locked" : ""}${extra ? ` --extra ${extra}` : ""}`;
  }
  const words = [
    ...files.flatMap((name) => ["-r", name]),
    ...(isPackage ? ["-e", extra ? `.[${extra}]` : "."] : []),
    ...tools,
  ];
  return words.length > 0 ? `python -m pip install -q ${words.map(quote).join(" ")}` : undefined;
}

function testCommand(cwd: string): string | undefined {
  const ignore = ["**/{node_modules,site-packages,build}/**"];
  const tests = globSync(["**/test*.py", "**/*_test.py"], {
    cwd,
    ignore,
    deep: 4,
    followSymbolicLinks: false,
  });
  // With no test to run, pytest fails, and unittest passes or fails by its version.
  if (tests.length === 0) return undefined;
  const settings = [...PYTHON_MANIFESTS, "requirements-dev.txt", "tox.ini"].map((name) => textIn(cwd, name));
  const usesPytest =
    ["pytest.ini", "conftest.py", "tests/conftest.py"].some((name) => has(cwd, name)) ||
    settings.some((text) => text.includes("pytest")) ||
    tests
      .sort()
      .slice(0, MAX_SAMPLED_TESTS)
      .some((path) => /^((import|from) pytest|(async )?def test|class Test\w*:)/m.test(textIn(cwd, path)));
  if (usesPytest) return "python -m pytest";
  if (has(cwd, "manage.py")) return "python manage.py test";
  const loose = ["tests", "test"].find((name) => has(cwd, name) && !has(cwd, `${name}/__init__.py`));
  return `python -m unittest discover${loose ? ` -s ${loose}` : ""}`;
}
