import assert from "node:assert/strict";
import { folderWith, write } from "../../support/folders.ts";
import { diligent, landed, planText, projectWith, run } from "../../support/project.ts";
import { call, finish, withLenientReviewer, writeFile } from "../../support/script.ts";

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
