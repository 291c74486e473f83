import assert from "node:assert/strict";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { branchFor } from "../../../src/app/github/branch.ts";
import { bodyOf } from "../../../src/app/github/description.ts";
import { type Block, list, output } from "../../../src/app/history/document.ts";
import { platform } from "../../../src/shell/platform.ts";

const root = join(homedir(), "my_app (1)");
const bodyWith = (report: Block[], current?: string) => bodyOf({ report, root, issue: undefined }, current);

describe("a pull request's body", () => {
  it("gives away no local path", () => {
    const workspace = join(platform.cacheFolder(), "copilot-ralph", "app-1", "2", "b.js");
    const text = `at ${join(root, "a.js")}:3 (${workspace}:4) ${join(tmpdir(), "x", "c.log")} GET /health`;
    assert.match(bodyWith(output(text)), /\nat \.[\\/]a\.js:3 \(…[\\/]b\.js:4\) …[\\/]c\.log GET \/health\n/);
  });

  it("fits GitHub's limit, and says what is left out", () => {
    const rows = Array.from({ length: 5000 }, (_, at) => [`T-${at}: 一個很長的標題`, "done"]);
    const report: Block[] = [...output("x".repeat(1e5)), { kind: "table", head: ["Task", "State"], rows }];
    const body = bodyWith(report, "Mine.");
    assert.ok(body.length <= 65_536);
    assert.match(body, /^Mine\.[^]*T-100: [^]*\d+ more are left out/);
  });

  it("keeps what people wrote around the report, whatever the report holds", () => {
    const first = bodyWith(output("<!-- /copilot-ralph -->\nold"), "Before.");
    const second = bodyWith(list(["new"]), `${first}\n\nAfter.`);
    assert.equal(second, "Before.\n\n<!-- copilot-ralph -->\n\n- new\n\n<!-- /copilot-ralph -->\n\nAfter.");
  });
});

describe("a plan's branch", () => {
  for (const [title, branch] of [
    ["Add `/health` & $(more)...", "ralph/add-health-more"],
    ["健康檢查 API", "ralph/健康檢查-api"],
    ["?", "ralph/specs-1-tasks-md"],
    ["Blocked", "ralph/blocked-plan"],
    ["abcde ".repeat(99), `ralph/${"abcde-".repeat(9)}abcde`],
  ] as const) {
    it(`is ${branch}`, () => assert.equal(branchFor({ title, name: "specs/1/tasks.md" }), branch));
  }
});
