import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { delimiter, join } from "node:path";
import { withVariables } from "../shell/commands.ts";
import { type Files, folderWith } from "../support/folders.ts";
import { landed } from "../support/project.ts";
import { runCommand, writeFile } from "../support/script.ts";
import {
  attempts,
  catchesThenLands,
  inBothShells,
  inOneShell,
  plan,
  project,
  serving,
  sh,
} from "./real-project.ts";

const python = ["python3 -c 'import pytest, setuptools, wheel, ensurepip'"];
const pyproject = (dependencies = "") =>
  `[project]\nname = "calc"\nversion = "1.0"\nrequires-python = ">=3.9"\ndependencies = [${dependencies}]\n`;
const change = { path: "src/calc/__init__.py", broken: "three = 44\n", mended: "three = 1 + 2\n" };
const calc = {
  ".gitignore": ".venv\nvenv/\n*.egg-info\n__pycache__\n",
  "pyproject.toml": pyproject(),
  [change.path]: "three = 3\n",
  "tests/test_calc.py": "import calc\n\ndef test_three():\n    assert calc.three == 3\n",
};

/** Makes a virtual environment with the machine's pytest, and the project installed as editable. */
const editable = (venv = ".venv", folder = ".") =>
  `python3 -m venv --system-site-packages --without-pip ${venv} && ${venv}/bin/python -m pip install -q --no-index --no-build-isolation -e ${folder}
   printf '#!%s\\nimport sys, pytest\\nsys.exit(pytest.console_main())' "$(cd ${venv} && pwd)/bin/python" > ${venv}/bin/pytest && chmod +x ${venv}/bin/pytest`;

/** With that environment active, and no index to install from. */
const active = <T>(venv: string, act: () => Promise<T>) =>
  withVariables(
    { VIRTUAL_ENV: venv, PATH: join(venv, "bin") + delimiter + process.env.PATH, PIP_NO_INDEX: "1" },
    act,
  );

/** An index with one package, `tiny`. */
async function withIndex<T>(use: (url: string) => Promise<T>) {
  const name = "tiny-1.0-py3-none-any.whl";
  const folder = folderWith({
    "tiny.py": "one = 1\n",
    "tiny-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n",
    "tiny-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "tiny-1.0.dist-info/RECORD": "tiny.py,,\n",
  });
  await sh(folder, `python3 -m zipfile -c ${name} tiny.py tiny-1.0.dist-info`);
  const index: RequestListener = ({ url }, response) => {
    if (url === `/${name}`) return void response.end(readFileSync(join(folder, name)));
    response
      .writeHead(url === "/tiny/" ? 200 : 404, { "content-type": "text/html" })
      .end(`<a href="/${name}">${name}</a>`);
  };
  // Each index has another checksum for the package, so no cache may be shared.
  return withVariables({ POETRY_CACHE_DIR: folderWith() }, () => serving(index, use));
}

describe("a Python project that is installed as editable from the checkout", () => {
  const plans = {
    "python -m pytest": plan(),
    pytest: plan(["T-1"], { checks: ["pytest"] }),
    ".venv/bin/pytest": plan(["T-1"], { checks: [".venv/bin/pytest"] }),
  };
  for (const [check, text] of Object.entries(plans)) {
    inOneShell(`has the workspace's code checked by ${check}, offline`, python, async (shell) => {
      const cwd = await project({ ...calc, "PRD.md": text }, editable());
      await active(join(cwd, ".venv"), () => catchesThenLands(cwd, { ...change, check }, shell));
    });
  }

  inOneShell("is found below the root, with its environment elsewhere", python, async (shell) => {
    const [venv, check] = [folderWith(), "cd backend && pytest"];
    const files = {
      ".gitignore": calc[".gitignore"],
      "PRD.md": plan(["T-1"], { checks: [check] }),
      "backend/pyproject.toml": `${pyproject()}[tool.setuptools]\npackages = ["calc"]\n`,
      "backend/calc/__init__.py": calc[change.path],
      "backend/tests/test_calc.py": calc["tests/test_calc.py"],
    };
    const cwd = await project(files, editable(venv, "./backend"));
    await active(venv, () =>
      catchesThenLands(cwd, { ...change, path: "backend/calc/__init__.py", check }, shell),
    );
  });

  inBothShells("keeps the plan's own `pip install` out of the user's environment", python, async (shell) => {
    const text = plan(["T-1"], {
      setup: ["pip install --no-build-isolation -e ."],
      checks: ["venv/bin/pytest"],
    });
    const cwd = await project({ ...calc, "PRD.md": text }, editable("venv"));
    await active(join(cwd, "venv"), () =>
      catchesThenLands(cwd, { ...change, check: "venv/bin/pytest" }, shell),
    );
    assert.equal(
      await sh(cwd, "venv/bin/python -c 'import calc; print(calc.__file__)'"),
      `${join(cwd, change.path)}\n`,
    );
  });

  inOneShell(
    "is not tested by the user's pytest when the plan's environment lacks one",
    python,
    async (shell) => {
      const text = plan(["T-1"], { setup: ["python3 -m venv --without-pip .venv"], checks: ["pytest"] });
      const cwd = await project({ ...calc, "PRD.md": text }, editable());
      const outcome = await active(join(cwd, ".venv"), () =>
        attempts(cwd, [[writeFile(change.path, change.broken)]], shell),
      );
      assert.deepEqual([outcome.exitCode, landed(cwd)], [1, []]);
      assert.match(outcome.story, /No module named 'pytest'/);
    },
  );
});

describe("a Python project", () => {
  const app: Files = {
    ".gitignore": ".venv\n__pycache__\n",
    "PRD.md": plan(["T-1", "T-2"]),
    "calc.py": "three = 3\n",
    "test_calc.py":
      "import calc, unittest\n\nclass Calc(unittest.TestCase):\n    def test_three(self):\n        assert calc.three == 3\n",
  };
  const tools = {
    pip: {
      files: () => ({ "requirements.txt": "" }),
      made: "python3 -m venv --without-pip .venv",
      add: "pip install tiny && echo tiny==1.0 > requirements.txt",
    },
    uv: { files: () => ({ "pyproject.toml": pyproject() }), made: "uv sync", add: "uv add tiny" },
    poetry: {
      files: (url: string) => ({
        "pyproject.toml": `${pyproject()}[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = "own"\nurl = "${url}"\n`,
      }),
      made: "poetry lock",
      add: "poetry add tiny",
    },
  };
  for (const [tool, { files, made, add }] of Object.entries(tools)) {
    const probes = [...python, ...(tool === "pip" ? [] : [`${tool} --version`])];
    inOneShell(`on ${tool} lets a task add a dependency, which the next one has`, probes, (shell) =>
      withIndex((url) =>
        withVariables(
          { PIP_INDEX_URL: url, UV_DEFAULT_INDEX: url, UV_PYTHON_DOWNLOADS: "never" },
          async () => {
            const cwd = await project({ ...app, ...files(url) }, made);
            const first = [runCommand(add), writeFile("calc.py", "import tiny\nthree = tiny.one + 2\n")];
            const calls = [
              first,
              [writeFile("calc.py", "three = 44\n")],
              [writeFile("more.py", ""), writeFile("calc.py", "import tiny\nthree = 2 + tiny.one\n")],
            ];
            const { exitCode, red, story } = await attempts(cwd, calls, shell);
            assert.deepEqual([exitCode, red], [0, ["python -m unittest discover"]], story);
          },
        ),
      ),
    );
  }

  inOneShell(
    "that uv made as a package is checked offline, and may use sockets",
    ["uv --version", ...python],
    (shell) =>
      withVariables({ UV_OFFLINE: "1" }, async () => {
        const test = `import calc, multiprocessing, unittest
class Calc(unittest.TestCase):
    def test_three(self):
        with multiprocessing.Manager() as manager:
            assert manager.Value("i", calc.three).value == 3
`;
        const made = `uv init --lib --name calc && echo three = 3 > ${change.path} && uv sync`;
        const cwd = await project({ ".gitignore": calc[".gitignore"], "tests/test_calc.py": test }, made);
        await catchesThenLands(cwd, { ...change, check: "python -m unittest discover -s tests" }, shell);
      }),
  );

  inOneShell("that was never installed is checked with the machine's pytest", python, async (shell) => {
    const cwd = await project(calc);
    await withVariables({ PIP_NO_INDEX: "1" }, () =>
      catchesThenLands(cwd, { ...change, check: "python -m pytest" }, shell),
    );
  });
});
