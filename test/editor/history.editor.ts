import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { git, read, write } from "../support/folders.ts";
import {
  begin,
  diligent,
  landed,
  planText,
  projectWith,
  statuses,
  type TaskSpec,
} from "../support/project.ts";
import { call, finish, type Script, withLenientReviewer, writeFile } from "../support/script.ts";
import { until } from "../support/until.ts";
import { NO_HOVER_MS } from "./harness/profile.ts";
import { gate, sharedEditor } from "./harness/session.ts";

const MARKUP = "<img src=x> [x](command:ralph.stop)";

describe("seeing what was done, and taking it back", () => {
  const folder = projectWith(
    [
      { id: "A-1", after: [], criteria: ["It greets"], verify: ["cat app.txt", "npm run dev"] },
      { id: "A-2", after: [] },
      { id: "A-3", after: ["A-1"] },
    ],
    { "old.txt": "obsolete\n" },
  );
  let script: Script = diligent;
  // The end of a test clears the notifications, so the run that spans two may end only in the second.
  const lastTask = gate();
  const { editor, sees, viewShows, notified } = sharedEditor(() => ({
    folder,
    script: (seen) => script(seen),
    settings: {
      "ralph.allowAllCommands": true,
      "ralph.model": "scripted-large",
      "git.enabled": false,
      "editor.lineHeight": 13,
      "editor.fontSize": 11,
    },
  }));
  after(() => rmSync(`${folder}.worktrees`, { recursive: true, force: true }));
  const fileShows = (pattern: RegExp) => sees(async () => (await editor.activeFile())?.text ?? "", pattern);
  const idle = () => sees(() => editor.invokeTool("ralph_status"), /Not running/);

  async function inBothThemes(name: string) {
    for (const theme of ["light", "dark"] as const) {
      await editor.setTheme(theme);
      await editor.screenshot(`${name}-${theme}`);
    }
  }

  async function plan(tasks: (string | TaskSpec)[], playing: Script) {
    await editor.invokeTool("ralph_stop");
    await editor.execute("workbench.action.closeAllEditors");
    script = playing;
    write(folder, { "PRD.md": planText(tasks), "PROGRESS.md": "# Progress Log\n" });
    await editor.execute("ralph.refresh");
  }

  it("leads from the walkthrough to the Doctor, which names a model that is not on offer", async () => {
    await editor.openView("Ralph");
    await editor.widenSideBars(-90);
    await editor.runCommand("Ralph: Get Started");
    const runDoctor = editor.page.getByRole("button", { name: "Run the Doctor" }).last();
    await runDoctor.waitFor();
    await editor.screenshot("walkthrough");
    await runDoctor.click();
    await sees(editor.pageText, /Nothing would stop a run.*✓ Git.*Scripted Large.*3 of 3 tasks open/);
    await editor.configure("ralph.reviewerModel", "absent");
    await editor.runCommand("Ralph: Doctor");
    await sees(editor.pageText, /✗ Model No model on offer is named "absent"/);
    await editor.screenshot("doctor");
    await editor.configure("ralph.reviewerModel", "");
    await editor.execute("workbench.action.closeAllEditors");
  });

  it("runs up to a task from its CodeLens, and keeps the transcripts of parallel tasks apart", async () => {
    const looked = gate();
    script = withLenientReviewer(async ({ task, step }) => {
      if (step === 0) return { text: `${task} looks around.`, calls: [call("list_files")] };
      await (task === "A-3" ? lastTask : looked).opened;
      const greet = [writeFile("app.txt", "hello\n"), call("delete_file", { path: "old.txt" })];
      return {
        text: `${"Thinking.\n".repeat(80)}${task} writes now.`,
        calls: [
          ...(task === "A-1" ? greet : []),
          writeFile(`${task}.txt`, `${task}\n`),
          finish("done", MARKUP),
        ],
      };
    });
    await editor.openFile("PRD.md");
    await sees(editor.codeLenses, /(pending.*?Run This Task.*?Run Up to Here.*){3}/);
    await editor.clickCodeLens("Run Up to Here");
    await viewShows(/A-2 · under way/);
    await sees(editor.codeLenses, /under way.*Show Transcript/);
    await editor.clickRowAction("A-1 ·", "Show Transcript");
    await fileShows(/A-1 looks around/);
    await inBothThemes("transcript");
    looked.open();
    assert.doesNotMatch(await fileShows(/A-1 writes now[^]*Landed as/), /A-2/);
    await editor.page.locator(".view-line", { hasText: /Landed\sas/ }).waitFor();
  });

  it("offers the report when the run ends, and copies it as Markdown", async () => {
    lastTask.open();
    await editor.clickNotification(/done/, "Show Report");
    await sees(editor.pageText, /3 of 3 tasks closed.*try by hand: npm run dev.*Timeline.*RalphExecutor/);
    await inBothThemes("report");
    await editor.clickEditorButton("Copy as Markdown");
    await sees(editor.clipboard, /^# .*Sample[^]*\| A-1: Write part a-1 \| done \|/);
  });

  it("opens a done task's changes without its tick, and its evidence as text", async () => {
    await editor.clickRowAction("A-1 ·", "Show Changes");
    const diff = await sees(editor.diffText, /(?=.*A-1\.txt)(?=.*fine)(?=.*hello)(?=.*obsolete)/);
    assert.doesNotMatch(diff, /PROGRESS/);
    await inBothThemes("changes");
    await editor.clickRowAction("A-1 ·", "Show Evidence");
    const evidence = await sees(editor.pageText, /✓ It greets The diff shows it.*✓ cat app\.txt.*hello/);
    assert.ok(evidence.includes(MARKUP));
    await inBothThemes("evidence");
  });

  it("undoes a task only when confirmed, naming what depends on it", async () => {
    const cancelled = editor.execute("ralph.undo", { task: "A-1" });
    assert.match(await editor.answerDialog("Cancel"), /Undo A-1.*depend on it.*: A-3\./);
    await cancelled;
    assert.equal(statuses(folder)["A-1"], "done");
    await editor.runCommand("Ralph: Undo Task");
    await editor.pick("A-1");
    await editor.answerDialog("Undo Task");
    await notified(/undoes and reopens A-1/);
    await viewShows(/A-1 · pending/);
    assert.equal(read(folder, "app.txt"), "fine\n");
    await editor.openFile("PRD.md");
    await sees(editor.codeLenses, /done.*Show Changes.*Show Evidence/);
    await inBothThemes("lenses");
  });

  it("shows the change that a checkpoint asks about", async () => {
    await plan([{ id: "B-1", fields: "**Approval**: yes" }, "B-2"], diligent);
    await editor.execute("ralph.start");
    await editor.clickNotification(/wait for your approval/, "Review");
    await sees(editor.diffText, /B-1\.txt/);
    await editor.quickPickItems();
    await editor.screenshot("checkpoint");
    await editor.dismissInput();
    await editor.clickEditorButton("Answer Question");
    await editor.pick("Approve");
    await viewShows(/B-2 · done/);
    await idle();
  });

  it("begins a row with the title, and has all of a long one in its tooltip", async () => {
    const title = `Export ${"the monthly figures and ".repeat(10)}the totals`;
    await plan(
      [
        { id: "EXPORT-001", title },
        { id: "EXPORT-002", title: "Add the download button" },
      ],
      diligent,
    );
    await viewShows(/^Export the monthly figures/);
    await editor.configure("workbench.hover.delay", 0);
    await editor.hoverRow("EXPORT-001");
    await sees(editor.hoverText, new RegExp(`^${title} EXPORT-001 · pending$`));
    await editor.screenshot("long-title");
    await editor.page.mouse.move(0, 0);
    await editor.configure("workbench.hover.delay", NO_HOVER_MS);
  });

  it("follows the transcript of a run in a terminal", async () => {
    await plan(["C-1"], diligent);
    const looked = gate();
    const run = begin(
      folder,
      async (seen) => {
        await looked.opened;
        return diligent(seen);
      },
      { face: "a terminal" },
    );
    await editor.clickRowAction("C-1 ·", "Show Transcript");
    await fileShows(/Attempt 1 begins/);
    looked.open();
    await fileShows(/write_file C-1\.txt[^]*Landed as/);
    await run.finished;
    await idle();
  });

  it("lands blocked work that was finished by hand, and deletes none of it", async () => {
    await plan(
      ["D-1"],
      withLenientReviewer(() => [writeFile("half.txt", "half\n"), finish("blocked", "Which port?")]),
    );
    await editor.execute("ralph.start");
    await editor.clickRow("D-1 is blocked");
    await editor.pick("Leave It Blocked");
    await idle();
    await editor.clickRow("Open its work");
    await editor.screenshot("open-work");
    assert.match(await editor.answerDialog("Open in New Window"), /same checks and review/);
    const worktree = join(`${folder}.worktrees`, "ralph-blocked-D-1");
    const opened = await until("a second window opens", () =>
      editor.windows().find((window) => window !== editor.page),
    );
    await until("it has the work", async () => (await opened.title()).includes("ralph-blocked-D-1"), 60_000);
    await opened.close();

    write(worktree, { "half.txt": "whole\n" });
    await editor.clickRowAction("D-1 ·", "Retry with a Note");
    await editor.answerInput("");
    assert.match(await editor.answerDialog("Commit Them and Retry"), /half\.txt/);
    await until("it has landed", () => landed(folder).includes("D-1"), 60_000);
    await idle();
    await notified(/done/);
    assert.equal(read(folder, "half.txt"), "whole\n");
    assert.ok(existsSync(join(worktree, "half.txt")));
    assert.equal(git(folder, "show", "ralph/blocked/D-1:half.txt"), "whole");
  });
});
