import assert from "node:assert/strict";
import { join } from "node:path";
import { folderWith, write } from "../../support/folders.ts";
import { briefs, diligent, landed, planText, projectWith, run } from "../../support/project.ts";
import { call, finish, type Script, withLenientReviewer, writeFile } from "../../support/script.ts";

describe("an Executor's workspace", () => {
  it("is set up while the model writes its first reply, and that reply's tools wait for it", async () => {
    const gate = folderWith();
    const untilAsked = `while grep -q slow app.txt && ! test -f '${gate}/asked'; do sleep 0.02; done`;
    const setup = [`${untilAsked}; mkdir dist; cp app.txt dist`];
    const cwd = projectWith([], { ".gitignore": "dist\n", "PRD.md": planText(["A-1"], { setup }) });
    const script = withLenientReviewer(({ brief, step }) => {
      // The guard sends this back unbuilt, so the second attempt needs Setup.
      if (!brief.includes("Conflict markers")) return [writeFile("app.txt", "slow\n<<<<<<< a\n"), finish()];
      write(gate, { asked: "" });
      return step === 0
        ? call("read_file", { path: "dist/app.txt" })
        : [writeFile("app.txt", "slow\n"), finish()];
    });
    const { requests } = await run(cwd, script);
    assert.match(requests.find(({ step }) => step === 1)?.results[0] ?? "", /^slow/);
    assert.deepEqual(landed(cwd), ["A-1"]);
  });

  it("is set up before the brief where the task names a file that no commit holds", async () => {
    const tasks = ["A-1", { id: "B-1", description: "Read `dist/left.txt` and `dist/built.txt`." }];
    const plan = planText(tasks, {
      setup: ["mkdir dist; echo Built > dist/built.txt"],
      checks: ["echo Left > dist/left.txt"],
    });
    const result = await run(projectWith([], { ".gitignore": "dist\n", "PRD.md": plan }), diligent);
    assert.deepEqual(briefs(result)[1]?.match(/^(Built|Left)$/gm), ["Built"]);
  });

  for (const [what, files] of Object.entries({
    "an uncommitted folder": { ".gitignore": "contracts\n" },
    "a copied folder": { ".gitignore": "contracts\n", ".worktreeinclude": "docs/contracts\n" },
  })) {
    it(`closes a .env in ${what} beside the plan`, async () => {
      const cwd = projectWith([], { ...files, "docs/PRD.md": planText(["A-1"]) });
      write(cwd, { "docs/contracts/.env": "WORD=sesame\n" });
      const folder = join(cwd, "docs/contracts");
      const looks = [
        call("read_file", { path: join(folder, ".env") }),
        call("search", { pattern: "WORD", glob: folder }),
      ];
      const script: Script = (seen) => (seen.role === "executor" && seen.step === 0 ? looks : diligent(seen));
      const { requests } = await run(cwd, script, { plan: "docs/PRD.md" });
      const results = requests.flatMap((seen) => seen.results).join();
      assert.match(results, /closed to you/);
      assert.doesNotMatch(results, /sesame/);
    });
  }

  it("closes to the tools a secret that is copied in after the conversation began", async () => {
    const pair = ["A-1", "B-1"].map((id) => ({ id, after: [] }));
    const cwd = projectWith(pair, { ".worktreeinclude": ".env\n" });
    write(cwd, { ".env": "WORD=sesame\n" });
    const { requests } = await run(cwd, (seen) =>
      seen.role === "executor" && seen.step === 0 ? call("read_file", { path: ".env" }) : diligent(seen),
    );
    const closed = ".env may hold secrets, so it is closed to you.";
    assert.deepEqual(
      requests.flatMap(({ results }) => results),
      [closed, closed],
    );
  });
});
