import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { folderWith, git, read, write } from "../support/folders.ts";
import {
  begin,
  diligent,
  landed,
  planText,
  projectWith,
  statuses,
  type TaskSpec,
} from "../support/project.ts";
import { call, finish, runCommand, type Script, withLenientReviewer, writeFile } from "../support/script.ts";
import { until } from "../support/until.ts";
import { gate, sharedEditor } from "./harness/session.ts";

describe("steering the loop", () => {
  const folder = projectWith(["A-1"]);
  let script: Script = diligent;
  const { editor, sees, chatSays, viewShows, statusShows, notified } = sharedEditor(() => ({
    folder,
    script: (seen) => script(seen),
    settings: { "ralph.sandbox": false },
  }));
  const silent: Script = () => ({ trouble: "silent" });
  const idle = () =>
    until("no run is left", async () => /Not running/.test(await editor.invokeTool("ralph_status")));
  const lands = async (id: string) => {
    await until(`${id} is ticked`, () => read(folder, "PROGRESS.md").includes(`[x] ${id}`), 60_000);
    await idle();
    assert.ok(landed(folder).includes(id));
  };
  const isAsked = (task: string) =>
    until(`${task} is begun`, () => editor.requests.some((seen) => seen.task === task));

  async function plan(tasks: (string | TaskSpec)[], playing: Script, checks?: string[]) {
    await editor.invokeTool("ralph_stop");
    await idle();
    script = playing;
    write(folder, { "PRD.md": planText(tasks, { checks }), "PROGRESS.md": "# Progress Log\n" });
    await editor.execute("ralph.refresh");
  }

  it("asks once for a model and for a policy, and shows a command whole before it runs", async () => {
    const command = `touch ${"long-name-".repeat(12)}end.txt`;
    await plan(
      ["A-1"],
      withLenientReviewer(({ step }) => (step === 0 ? runCommand(command) : finish())),
    );
    await editor.runCommand("Ralph: Start Ralph Loop");
    await editor.pick("Scripted Large");
    await editor.clickNotification(/Commands are not confined/, "Review");
    assert.match(await editor.answerDialog("Ask Each Time"), /sh check\.sh/);

    await notified(/A-1 wants to run a command/);
    await editor.execute("notifications.clearAll");
    await viewShows(/A-1 wants to run a command[^]*waiting for your answer/);
    assert.ok((await editor.invokeTool("ralph_status")).includes(command));

    const passed = editor.invokeTool("ralph_start", { answer: "always" });
    await editor.answerDialog("Cancel");
    assert.match(await passed, /did not confirm/);

    await editor.clickRow("wants to run a command");
    await editor.screenshot("approval");
    assert.ok((await editor.answerDialog("Allow Once")).includes(command));
    await lands("A-1");
    assert.ok(existsSync(join(folder, command.slice("touch ".length))));
    assert.equal(editor.requests[0]?.model, "scripted-large");
  });

  it("keeps a model's text as text, and takes an answer through ralph_start", async () => {
    const markup = "[x](command:ralph.stop) $(bug) <b>y</b> **z**";
    await plan(
      [{ id: "B-1", title: "Show $(bug) as it is" }],
      withLenientReviewer(({ step, results }) =>
        step === 0 ? call("ask_user", { question: markup }) : [writeFile("b.txt", results.join()), finish()],
      ),
    );
    await editor.sendChat("@RalphCoordinator start the loop");
    for (const shown of [
      await chatSays(/B-1 asks.*Answer…/),
      await notified(/B-1 asks/),
      await viewShows(/B-1 asks/),
    ])
      assert.ok(shown.replaceAll("\u2060", "").includes(markup), shown);
    await editor.screenshot("question");
    await editor.execute("workbench.action.chat.cancel");
    assert.match(await editor.invokeTool("ralph_start", { answer: "Use blue" }), /The answer was given/);
    await lands("B-1");
    assert.match(read(folder, "b.txt"), /Use blue/);
    await editor.clickNotification(/B-1 asks/, "Answer");
    await notified(/no longer open/);
  });

  it("takes a typed answer in chat, and goes on following the run there", async () => {
    await plan(
      ["L-1"],
      withLenientReviewer(({ step, results }) =>
        step === 0
          ? call("ask_user", { question: "Which port?" })
          : [writeFile("l.txt", results.join()), finish()],
      ),
    );
    await editor.sendChat("@RalphCoordinator /start");
    await chatSays(/L-1 asks: Which port/);
    await editor.sendChat("@RalphCoordinator 8080");
    await chatSays(/Taken as your answer.*L-1 landed as/);
    await lands("L-1");
    assert.match(read(folder, "l.txt"), /8080/);
  });

  it("offers a blocked task a retry with a note, a split and a skip", async () => {
    const part = { id: "C-4", title: "A part", description: "Write it.", criteria: ["It is there"] };
    await plan(
      ["C-1", "C-2", "C-3"].map((id) => ({ id, after: [] })),
      (seen) => {
        if (seen.role === "planner") return call("submit_plan", { title: "", overview: "", tasks: [part] });
        const isHelped =
          seen.brief.includes("Port 8080") || seen.task === "C-4" || landed(folder).includes("C-4");
        return seen.role === "reviewer" || isHelped ? diligent(seen) : finish("blocked", "Which port?");
      },
    );
    await editor.clickViewButton("Start Ralph Loop");
    await viewShows(/(C-\d is blocked[^]*){3}Which port/);
    await editor.screenshot("blocked");
    await editor.clickRowAction("C-1 ·", "Retry with a Note");
    await editor.answerInput("Port 8080");
    await viewShows(/C-1 · done/);
    await editor.clickRowAction("C-2 ·", "Skip Task");
    await viewShows(/C-2 · skipped/);
    await editor.clickRowAction("C-3 ·", "Split Task");
    await lands("C-3");
    assert.deepEqual(statuses(folder), { "C-1": "done", "C-2": "skipped", "C-4": "done", "C-3": "done" });
  });

  it("retries a blocked task with a note after its run has ended", async () => {
    await plan(["J-1"], (seen) =>
      seen.role === "reviewer" || seen.brief.includes("Port 81")
        ? diligent(seen)
        : finish("blocked", "Which port?"),
    );
    await editor.execute("ralph.start");
    await editor.clickRow("J-1 is blocked");
    await editor.pick("Leave It Blocked");
    await idle();
    await editor.execute("ralph.retry", { task: "J-1", text: "Port 81" });
    await lands("J-1");
  });

  it("runs one task, takes a hint, and pauses from a chat that follows the run", async () => {
    const told = gate();
    await plan(["D-1", "D-2", "D-3", "D-4"], diligent);
    await editor.clickRowAction("D-1", "Run This Task");
    await lands("D-1");
    script = withLenientReviewer(async (seen) => {
      await told.opened;
      return JSON.stringify(seen).includes("Mind the gap") ? diligent(seen) : call("list_files");
    });
    await editor.sendChat("@RalphCoordinator /until D-3");
    await isAsked("D-2");
    await editor.clickRowAction("D-2", "Give a Hint");
    await editor.answerInput("Mind the gap");
    await chatSays(/D-2 was given a hint/);
    await editor.sendChat("@RalphCoordinator pause");
    await chatSays(/will pause/);
    told.open();
    await notified(/Paused/);
    assert.deepEqual(statuses(folder), { "D-1": "done", "D-2": "done", "D-3": "pending", "D-4": "pending" });
    await editor.sendChat("@RalphCoordinator run the tests");
    await chatSays(/Nothing was done with that message/);
    await editor.sendChat("@RalphCoordinator /status");
    await chatSays(/2 of 4 done/);
  });

  it("shows a red check's output, and a change before it lands", async () => {
    await editor.configure("ralph.approveLandings", true);
    await plan(["E-1"], diligent, ["seq 1 40; exit 1"]);
    await editor.execute("ralph.start");
    await editor.clickNotification(/fails before any task/, "Review");
    await until("the output is shown", async () => (await editor.activeFile())?.text.includes("39\n40"));
    await editor.screenshot("red-check");
    await editor.pick("Go On Without It");
    await editor.clickNotification(/Land it\?/, "Review");
    await sees(editor.diffText, /E-1\.txt.*E-1/);
    assert.ok(!landed(folder).includes("E-1"));
    await editor.pick("Land It");
    await lands("E-1");
    await editor.configure("ralph.approveLandings", false);
  });

  it("waits, and says why, while an unsaved edit is in the way", async () => {
    await plan(
      ["F-1"],
      withLenientReviewer(() => [writeFile("app.txt", "better\n"), finish()]),
    );
    await editor.openFile("app.txt");
    await editor.type("mine");
    await until("the edit is known", async () => (await editor.activeFile())?.text.includes("mine"));
    const started = editor.invokeTool("ralph_start");
    assert.match(await editor.answerDialog("Yes"), /commit each finished task/);
    assert.match(await started, /goes on by itself/);
    await viewShows(/app\.txt: waiting for you to revert your unsaved edits/);
    await editor.clickNotification(/F-1: app\.txt: waiting for you/, "Open the File");
    await editor.execute("workbench.action.revertAndCloseActiveEditor");
    await lands("F-1");
  });

  it("shows the tasks under way at the top of a long plan", async () => {
    const waiting = Array.from({ length: 58 }, (_, at) => ({ id: `N-${at + 1}`, after: ["N-60"] }));
    const looked = gate();
    await plan([...waiting, { id: "N-59", after: [] }, { id: "N-60", after: ["N-59"] }], async (seen) => {
      await looked.opened;
      return seen.task === "N-59" ? diligent(seen) : silent(seen);
    });
    await editor.execute("ralph.start");
    await viewShows(/^Running.*\n.*N-59 · under way\n.*attempt 1/);
    looked.open();
    await viewShows(/^Running.*\n.*N-60 · under way\n.*attempt 1.*\n(.*\n)?.*N-1 · pending/);
    await editor.screenshot("long-plan");
  });

  it("shows and steers a run that was started in a terminal", async () => {
    await plan(["G-1"], diligent);
    const run = begin(folder, silent, { face: "a terminal" });
    await viewShows(/Running in a terminal[^]*G-1 · under way/);
    await editor.execute("ralph.start");
    await notified(/already running here, in a terminal/);
    await editor.clickViewButton("Stop Loop");
    assert.equal((await run.finished).outcome, "cancelled");
    await viewShows(/G-1 · pending/);
  });

  it("offers to resume after a reload in the middle of a task", async () => {
    await plan(["H-1"], silent);
    await editor.execute("ralph.start");
    await isAsked("H-1");
    await editor.sendChat("@RalphCoordinator /hint H-1 Use dayjs");
    await chatSays(/H-1 was given a hint/);
    await editor.reload();
    script = diligent;
    await viewShows(/Interrupted/);
    await editor.screenshot("interrupted");
    await editor.clickNotification(/was interrupted/, "Resume");
    await lands("H-1");
    await statusShows(/Ralph 1\/1/);
    assert.ok(editor.requests.some(({ role, brief }) => role === "executor" && brief.includes("Use dayjs")));
  });

  it("says that a run does not see unsaved edits to its plan", async () => {
    await plan(["M-1"], silent);
    await editor.execute("ralph.start");
    await isAsked("M-1");
    // An open document learns of the new text a moment after the view does.
    await editor.openFile("PRD.md");
    await until("the plan is loaded", async () => (await editor.activeFile())?.text.includes("M-1"));
    await editor.execute("cursorTop");
    await editor.clickRow("M-1 ·", async () => {
      const file = await editor.activeFile();
      return file?.text.split("\n")[file.line - 1]?.startsWith("### M-1");
    });
    await editor.type(" twice", "End");
    await viewShows(/Save the plan[^]*Write part m-1 \| M-1 · under way/);
    await editor.execute("workbench.action.revertAndCloseActiveEditor");
    await viewShows(/^Write part m-1/);
  });

  it("marks a plan's problems as they are typed, and does not start it", async () => {
    await plan([{ id: "I-1", after: [] }], diligent);
    await editor.openFile("PRD.md");
    await until("the plan is loaded", async () => (await editor.activeFile())?.text.includes("I-1"));
    await editor.execute("cursorBottom");
    await editor.type("\n### I-2: More\n\n**Depends on**: I-9\n");
    await until("there is a problem", async () =>
      /I-2 depends on I-9/.test((await editor.diagnostics()).join()),
    );
    await editor.execute("ralph.start");
    await notified(/PRD\.md:\d+: I-2 depends on I-9/);
    await editor.screenshot("broken-plan");
    await editor.execute("workbench.action.revertAndCloseActiveEditor");
    await until("the problem is gone", async () => (await editor.diagnostics()).length === 0);
  });

  it("finds other plans, and asks which to start", async () => {
    write(folder, { "specs/001-export/tasks.md": "# Export\n\n- [ ] T001 Write the exporter\n" });
    await viewShows(/PRD\.md \| 0\/1[^]*specs\/001-export\/tasks\.md \| 0\/1/);
    await editor.runCommand("Ralph: Start Ralph Loop");
    await editor.pick("specs/001-export");
    await until("its task has landed", () => landed(folder).includes("T001"));
    await viewShows(/tasks\.md \| 1\/1/);
    await idle();
    await notified(/Every task is done/);
    await editor.screenshot("several-plans");
  });

  it("runs a prompt in place until the promise", async () => {
    script = ({ step }) =>
      step === 0 ? writeFile("classic.txt", "done\n") : "<promise>任務完成！🥇</promise>";
    await editor.runCommand("Ralph: Run a Prompt in a Loop");
    await editor.answerInput("Write classic.txt");
    await notified(/The model gave the promise/);
    assert.match(git(folder, "status", "--short"), /\?\? classic\.txt/);
  });

  it("runs the plan of one folder among several", async () => {
    const other = projectWith(["K-1"]);
    const workspace = folderWith({
      "both.code-workspace": JSON.stringify({ folders: [{ path: folder }, { path: other }] }),
    });
    script = diligent;
    await editor.openFolder(join(workspace, "both.code-workspace"));
    await editor.openView("Ralph");
    await editor.clickRowAction(`${basename(other)}/PRD.md`, "Start Ralph Loop");
    await editor.clickNotification(/Commands are not confined/, "Review");
    await editor.answerDialog("Refuse All");
    await notified(/Every task is done/);
    assert.deepEqual(landed(other), ["K-1"]);
  });
});
