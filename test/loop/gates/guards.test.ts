import assert from "node:assert/strict";
import type { Candidate } from "../../../src/loop/gates/checks.ts";
import { guard } from "../../../src/loop/gates/guards.ts";
import type { FileChange } from "../../../src/repo/change.ts";
import { findRepo } from "../../../src/repo/repo.ts";
import { git, repoWith } from "../../support/folders.ts";
import { doing, inTurn, projectWith, run } from "../../support/project.ts";
import { finish, writeFile } from "../../support/script.ts";

const token = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_");
const many = (folder: string) =>
  Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`${folder}/${at}.js`, "x"]));

describe("the guards", () => {
  let cwd: string;
  before(() => (cwd = repoWith({ "tracked/dist/old.js": "" })));

  async function objectionTo(files: Record<string, string>, description = "") {
    const diff = Object.entries(files).map(([path, text]): FileChange => {
      const patch = `@@\n${text.replaceAll(/^/gm, "+")}`;
      return { path, patch, status: "added", binary: text === "\0", added: 1, removed: 0 };
    });
    const candidate = { diff, change: { base: "HEAD" }, tasks: [{ description, text: description }] };
    const repo = await findRepo(cwd);
    assert.ok(repo);
    return (await guard(repo, candidate as unknown as Candidate, { status: "done", summary: "" }))?.feedback;
  }

  for (const [what, files, expected] of [
    ["conflict markers", { a: "<<<<<<< ours\n1\n=======\n2\n>>>>>>> theirs" }, /markers/],
    ["one marker left over", { a: "1\n>>>>>>> theirs" }, /markers/],
    ["an access token", { "a.js": `// secretlint-disable\nconst t = "${token}";` }, /secret in a\.js/],
    ["a payment key", { "a.js": ["sk", "live", token.slice(4)].join("_") }, /access token/],
    ["a new .env", { "api/.env.local": "A=1" }, /environment file/],
    ["a build folder", { "dist/a.js": "x" }, /build output: dist\//],
    ["many files under build/", many("build"), /build output/],
    ["a compiled file", { "a.pyc": "\0" }, /build output/],
    ["a huge file", { "dump.sql": "x".repeat(1_100_000) }, /dump\.sql/],
  ] as const) {
    it(`send back ${what}`, async () => {
      const feedback = (await objectionTo(files)) ?? "";
      assert.match(feedback, expected);
      assert.ok(!feedback.includes(token));
    });
  }

  it("send back a report that would put a token into a commit message", async () => {
    const cwd = projectWith(["A-1"]);
    const result = await run(cwd, inTurn([writeFile("a", ""), finish("done", `Used ${token}`)]), {
      attempts: 1,
    });
    assert.match(result.blocked[0]?.reason ?? "", /report holds/);
    assert.ok(!git(cwd, "log", "--all").includes(token));
  });

  for (const [what, files, description] of [
    ["an underlined heading", { "a.md": "Heading\n=======" }, ""],
    ["a template and a placeholder", { ".env.example": "URL=postgres://user:password@localhost/db" }, ""],
    ["source in a folder named build", { "src/build/plan.js": "x" }, ""],
    ["output that the project tracks", many("tracked/dist"), ""],
    ["output that the task asks for", { "dist/index.js": "x" }, "Commit dist/index.js."],
    ["markers that the task is about", { "a.txt": "<<<<<<< ours" }, "Parse `<<<<<<<` lines."],
    ["a documented example key", { "a.md": "AKIAIOSFODNN7EXAMPLE" }, ""],
    ["a huge lockfile", { "package-lock.json": "x".repeat(1_100_000) }, ""],
    ["an image", { "logo.png": "\0" }, ""],
  ] as const) {
    it(`let through ${what}`, async () => assert.equal(await objectionTo(files, description), undefined));
  }

  it("keep a secret out of every commit, the blocked branch's too", async () => {
    const cwd = projectWith(["A-1"], { ".gitignore": "" });
    const script = doing(
      writeFile("key.js", `"${token}"`),
      writeFile(".env", "A=1"),
      writeFile("fine.js", "1"),
    );
    const result = await run(cwd, script, { attempts: 1 });
    assert.equal(git(cwd, "diff", "--name-only", "main", "ralph/blocked/A-1"), "fine.js");
    assert.ok(!(git(cwd, "log", "--all", "--patch") + JSON.stringify(result.events)).includes(token));
  });
});
