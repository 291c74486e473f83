import assert from "node:assert/strict";
import { folderWith, write } from "../support/folders.ts";
import { diligent, planText, projectWith } from "../support/project.ts";
import { call, type Script } from "../support/script.ts";
import { gate, sharedEditor } from "./harness/session.ts";

describe("tasks side by side, in the second of two plans", () => {
  const backlog = Array.from({ length: 39 }, (_, at) => ({ id: `A-${at + 2}`, after: ["A-1"] }));
  const tasks = [
    { id: "B-1", after: [] },
    { id: "B-2", after: [], title: "Choose it with --model" },
    { id: "B-3", after: [] },
  ];
  const folder = projectWith(["A-1", ...backlog], { "specs/flags/tasks.md": planText(tasks) });
  const looked = gate();
  const script: Script = async (seen) => {
    if (seen.role === "reviewer") await looked.opened;
    const asks = seen.role === "executor" && seen.task === "B-3" && seen.step === 0;
    return asks ? call("ask_user", { question: "Which name?", suggestions: ["This one"] }) : diligent(seen);
  };
  const { editor, chatSays, viewShows } = sharedEditor(() => ({
    folder,
    script,
    settings: { "ralph.sandbox": false, "ralph.allowAllCommands": true, "ralph.model": "scripted" },
  }));

  it("names the editor's remedy, and leaves the user's own words alone", async () => {
    await editor.openView("Ralph");
    await editor.sendChat("@RalphCoordinator /run A-2");
    await chatSays(/A-2 depends on A-1.*or use Run Up to Here\./);
    assert.match(
      await editor.invokeTool("ralph_status", { plan: "specs/flags/tasks.md" }),
      /it with --model/,
    );
  });

  it("keeps the tasks under way in sight, and tells in chat who works while another asks", async () => {
    await editor.sendChat("@RalphCoordinator /start specs/flags/tasks.md");
    await viewShows(/^B-3 asks: Which name\?.*\nRunning.*\n.*B-1 · in review[^]*B-2 · in review[^]*PRD\.md/);
    const said = await chatSays(/B-1, B-2: under way · waiting for your answer$/);
    assert.doesNotMatch(said, /checking|in review/);
  });

  it("follows a pause to its end, and only then offers to start", async () => {
    await editor.clickChatButton("This one");
    await editor.sendChat("@RalphCoordinator /pause");
    await chatSays(/will pause.*under way$/);
    assert.deepEqual(await editor.chatButtons(), []);
    looked.open();
    await chatSays(/Landed: .*B-3/);
  });

  it("lists a long plan's blocked tasks first, counts the rest, and offers no start for a finished plan", async () => {
    write(folder, { "PRD.md": planText(["A-1", ...backlog, { id: "A-41", fields: "**Status**: blocked" }]) });
    await editor.sendChat("@RalphCoordinator /status");
    await chatSays(/0 of 41 done A-41: .*The Progress view has 11 more\..*3 of 3 done.*B-3/);
    await editor.chatReply();
    assert.deepEqual(await editor.chatButtons(), ["Start Ralph Loop"]);
  });

  it("does not call for the user while checks take turns", async () => {
    const port = folderWith();
    const verify = [`cd '${port}' && mkdir held && until test -f free; do sleep 0.1; done && rmdir held`];
    write(folder, { "PRD.md": planText(["C-1", "C-2"].map((id) => ({ id, after: [], verify }))) });
    await editor.sendChat("@RalphCoordinator /start PRD.md");
    await viewShows(/waiting for other checks/);
    assert.equal(await editor.page.locator('[id$="ralph.status"] .codicon-watch').count(), 1);
    write(port, { free: "" });
    await chatSays(/Every task is done/);
  });
});
