import assert from "node:assert/strict";
import { join } from "node:path";
import { isNewProject, isPremature } from "../../../src/loop/project/new-project.ts";
import { folderWith } from "../../support/folders.ts";

const manifest = (scripts: object) => JSON.stringify({ scripts });

describe("what is yet to be written", () => {
  it("is a project with no manifest in its folder or below", () => {
    const root = folderWith({ "backend/package.json": "{}", "app/PRD.md": "" });
    const isNew = (folder: string) =>
      isNewProject({ root, cwd: join(root, folder) }, ["backend/package.json"]);
    assert.deepEqual([isNew("."), isNew("app")], [false, true]);
  });

  for (const [command, expected] of [
    ["npm test", true],
    ["pnpm run types", true],
    ["npm --prefix=api run lint", true],
    ["cd web && npm test", true],
    ["npm run lint", false],
    ["npm --prefix api test", false],
    ["cd src && npm run lint", false],
    ["cd damaged && npm test", false],
    ["yarn jest", false],
    ["yarn run jest", false],
  ] as const) {
    it(`is ${expected ? "" : "not "}the script of ${command}`, () => {
      const cwd = folderWith({
        "package.json": manifest({ test: 'echo "Error: no test specified" && exit 1', lint: "false" }),
        "api/package.json": manifest({ test: "false" }),
        "damaged/package.json": "{",
        "node_modules/.bin/jest": "",
        "src/a.js": "",
      });
      assert.equal(isPremature(command, { root: cwd, cwd }, false), expected);
    });
  }
});
