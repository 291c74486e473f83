import assert from "node:assert/strict";
import { isPlainInstall } from "../../../src/loop/project/plain-install.ts";
import type { Files } from "../../support/folders.ts";
import {
  briefs,
  doing,
  eventsOf,
  inTurn,
  landed,
  planText,
  projectWith,
  run,
} from "../../support/project.ts";
import { finish, writeFile } from "../../support/script.ts";

const projectOn = (setup: string[], checks: string[], files: Files = {}) =>
  projectWith([], { ".gitignore": "dist\n", "PRD.md": planText(["A-1"], { setup, checks }), ...files });

describe("Setup", () => {
  it("builds afresh from each change's code, and installs once", async () => {
    const [install, build] = ["git submodule status", "mkdir dist && cp app.txt dist"];
    const cwd = projectOn([install, build], ["grep fine dist/app.txt"]);
    const result = await run(cwd, doing(writeFile("app.txt", "broken\n")), { attempts: 1 });
    const ran = eventsOf(result, "check.started").flatMap(({ setup, command }) => (setup ? [command] : []));
    assert.deepEqual(ran, [install, build, build]);
    assert.match(result.blocked[0]?.reason ?? "", /grep fine dist/);
  });

  it("sends back a change that leaves it a lockfile to update, at any depth", async () => {
    const cwd = projectOn(["cp web/Gemfile web/Gemfile.lock"], ["true"], {
      "web/Gemfile": "a\n",
      "web/Gemfile.lock": "a\n",
    });
    const script = inTurn(
      [writeFile("web/Gemfile", "b\n"), finish()],
      [writeFile("web/Gemfile.lock", "b\n"), finish()],
    );
    const result = await run(cwd, script);
    assert.match(briefs(result)[1] ?? "", /It changed web\/Gemfile\.lock/);
    assert.deepEqual(landed(cwd), ["A-1"]);
  });

  it("tells a plain install from what depends on the code", () => {
    const plain = [
      "npm ci",
      "cd web && pnpm install --frozen-lockfile",
      "npm --prefix web install",
      "python3 -m venv .venv && . .venv/bin/activate && pip install -e '.[test]'",
      ".venv/bin/pip install -r ./requirements.txt",
    ];
    const others = [
      "npm run build",
      "yarn build",
      "npm run ci",
      "pip install .",
      "npm ci; make",
      "sh setup.sh",
    ];
    assert.deepEqual([...plain, ...others].filter(isPlainInstall), plain);
  });
});
