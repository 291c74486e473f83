import assert from "node:assert/strict";
import { lockedVersions } from "../../../src/loop/project/toolchains/python-needs.ts";
import { pythonProject } from "../../../src/loop/project/toolchains/python.ts";
import { type Files, folderWith } from "../../support/folders.ts";

function needsOf(files: Files) {
  const cwd = folderWith(files);
  return pythonProject({ root: cwd, cwd })?.needs;
}

const spellings = {
  "with tables": `[project]\nrequires-python = ">=3.9"\ndependencies = ["a"]\n[project.optional-dependencies]\ntest = ["b"]\n[project.scripts]\nc = "c.cli:main"`,
  "with inline tables and dotted keys": `[project]\nrequires-python = ">=3.9"\ndependencies = ["a"]\noptional-dependencies.test = ["b"]\nscripts = { c = "c.cli:main [colour]" }`,
  "with a BOM, CRLF, indents and quoted keys": `\uFEFF[ project ]\r\n  "requires-python" = '>=3.9' # or "later"\r\n  dependencies\t= ["a"]\r\n  [project."optional-dependencies"]\r\n  test = ["b"]\r\n  [project.scripts]\r\n  'c' = "c.cli:main"`,
};

describe("what a Python project needs", () => {
  for (const [how, text] of Object.entries(spellings)) {
    it(`is read from a pyproject.toml ${how}`, () => {
      assert.deepEqual(needsOf({ "pyproject.toml": text }), {
        isPackage: true,
        isBuilt: false,
        extra: "test",
        files: [],
        tools: [],
        requirements: ["a", "b"],
        python: ">=3.9",
        scripts: ["c=c.cli:main"],
      });
    });
  }

  it("keeps a marker's escaped quotes, and leaves out a list that is commented out", () => {
    const text = `[project]\n# dependencies = ["old"]\ndependencies = ["a; os_name == \\"nt\\""]`;
    assert.deepEqual(needsOf({ "pyproject.toml": text })?.requirements, ['a; os_name == "nt"']);
  });

  it("holds those of Poetry's dependencies that every machine needs", () => {
    const text = `[tool.poetry.dependencies]
python = "^3.9"
a = "^1"
b = { version = "^1", optional = true }
c = { version = "^1", platform = "win32" }
d = [{ version = "^1", python = "<3.10" }, { version = "^2", python = ">=3.10" }]
[tool.poetry.dependencies.e]
version = "^1"
[tool.poetry.group.test.dependencies]
f = "*"
[tool.poetry.group.docs.dependencies]
g = "*"`;
    assert.deepEqual(needsOf({ "pyproject.toml": text })?.requirements, ["a", "d", "e", "f"]);
  });

  it("holds the install_requires of a setup.py", () => {
    const text = `setup(install_requires=[\n  "a[x]", # 'b'\n  'c',\n], extras_require={"d": ["e"]})`;
    assert.deepEqual(needsOf({ "setup.py": text })?.requirements, ["a[x]", "c"]);
  });

  it("leaves out a command whose name is a path", () => {
    const text = `[project.scripts]\n"../a" = "a:main"\nb = "b:main"`;
    assert.deepEqual(needsOf({ "pyproject.toml": text })?.scripts, ["b=b:main"]);
  });

  it("takes a broken pyproject.toml for a package's, and one with only settings for none", () => {
    const texts = ["[project\nname =", "project = 1", "[tool.ruff]"];
    const found = texts.map((text) => needsOf({ "pyproject.toml": text })?.isPackage);
    assert.deepEqual(found, [true, true, false]);
  });
});

describe("a Python project's locked versions", () => {
  it("leave out the project itself", () => {
    const lock = `[[package]]\nname = "a"\nversion = "1"\nsource = { editable = "." }\n[[package]]\nname = "b"\nversion = "2"\n[[package]]\nname = "c"`;
    assert.deepEqual(lockedVersions(folderWith({ "uv.lock": lock })), ["b==2"]);
  });

  it("are none when the lockfile is broken", () => {
    assert.deepEqual(lockedVersions(folderWith({ "poetry.lock": "<<<<<<< HEAD" })), []);
  });
});
