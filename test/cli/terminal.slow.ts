import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import stringWidth from "string-width";
import { logEntryFor } from "../../src/cli/terminal/event-lines.ts";
import { listLines } from "../../src/cli/terminal/live-list.ts";
import { answerTo } from "../../src/cli/terminal/prompt.ts";
import { wrapped } from "../../src/cli/terminal/wrap.ts";
import type { Happening, Preflight, Step } from "../../src/loop/run/events.ts";
import { emptyState, fold } from "../../src/loop/run/state.ts";
import { quote } from "../../src/shell/quote.ts";
import { folderWith } from "../support/folders.ts";
import { diligent, landed, planText, projectWith } from "../support/project.ts";
import { finish } from "../support/script.ts";
import { until } from "../support/until.ts";
import { CLI, type Env, launchProgram, providers } from "./launch.ts";

function startedRun() {
  const state = emptyState();
  const preflight: Preflight = {
    plan: "PRD.md",
    branch: "main",
    tasks: [],
    setup: ["npm ci"],
    checks: ["npm test"],
    models: [{ role: "RalphExecutor", model: "small" }],
    jobs: 1,
    commands: { kind: "confined" },
    uncommitted: [],
    doubts: [],
  };
  fold(state, {
    type: "plan.read",
    tasks: [{ key: "A-1", id: "A-1", title: "Greet", status: "pending" }],
    at: 0,
  });
  fold(state, { type: "run.preflight", preflight, at: 0 });
  return state;
}

describe("the live list", () => {
  const state = emptyState();
  const tasks = Array.from({ length: 500 }, (_, n) => ({
    key: `T-${n}`,
    id: `T-${n}`,
    title: n % 2 ? "新增健康檢查端點🥇".repeat(9) : "A\ttitle\nwith \u001B[2Jtricks",
    status: n < 300 ? ("done" as const) : ("pending" as const),
  }));
  fold(state, { type: "plan.read", tasks, at: 0 });
  fold(state, { type: "task.step", task: "T-451", step: "running", attempt: 2, at: 0 });
  fold(state, { type: "tool.started", task: "T-451", role: "", tool: "edit_file", subject: "a.js", at: 0 });
  const drawn = (columns: number, rows: number, run = state) =>
    listLines(run, columns, rows, 65_000).map((line) =>
      line.map((span) => (typeof span === "string" ? span : span.text)).join(""),
    );

  it("fits every window", () => {
    for (let columns = 1; columns < 130; columns += 3) {
      for (const rows of [1, 3, 24]) {
        const lines = drawn(columns, rows);
        assert.ok(lines.length <= rows);
        for (const line of lines) assert.ok(stringWidth(line) <= columns && !/\p{Cc}/u.test(line), line);
      }
    }
  });

  it("keeps the task under way in sight, and counts the rest", () => {
    const text = drawn(120, 8).join("\n");
    assert.match(text, /T-451 新增.* under way +1:05 +attempt 2, editing a\.js/);
    assert.match(text, /300\/500 done · 196 more open/);
  });

  it("leaves out what was done before the run, and gives a waiting task's row to its title", () => {
    const few = emptyState();
    const title = "Update the execution flow in the guide";
    const tasks = (["done", "skipped", "pending"] as const).map((status, n) => ({
      key: `T${n}`,
      id: `T${n}`,
      title,
      status,
    }));
    fold(few, { type: "plan.read", tasks, at: 0 });
    const [, row, footer] = drawn(59, 40, few);
    assert.equal(row, `· T2 ${title}`);
    assert.match(footer, /1\/3 done · 1 skipped · \d/);
  });

  it("tells Setup from a check", () => {
    const busy = startedRun();
    fold(busy, { type: "task.step", task: "A-1", step: "checking", attempt: 1, at: 0 });
    const rows = ["npm ci", "npm test"].map((command) => {
      fold(busy, { type: "check.started", task: "A-1", command, setup: command === "npm ci", at: 0 });
      return drawn(99, 24, busy)[1]?.split(/ {2,}/).at(-1);
    });
    assert.deepEqual(rows, ["Setup: npm ci", "npm test"]);
  });
});

describe("a line of prose", () => {
  it("breaks between words, and keeps its indent", () => {
    assert.equal(
      wrapped("one two three four five six seven\n\n  eight nine ten eleven twelve", 22),
      "one two three four\nfive six seven\n\n  eight nine ten\n  eleven twelve",
    );
  });

  it("keeps a command whole, so that it can be copied", () => {
    const command = "copilot-ralph start --no-sandbox --task A-1";
    assert.equal(wrapped(`Carry on: ${command}`, 30), `Carry on:\n${command}`);
  });
});

describe("an event's line", () => {
  function linesThatStay(events: Happening[]) {
    const state = startedRun();
    return events.flatMap((happening, at) => {
      const event = { ...happening, at };
      fold(state, event);
      const entry = logEntryFor(event, state);
      return entry?.level === "info" ? [JSON.stringify(entry.lines)] : [];
    });
  }
  const step = (step: Step, attempt = 1): Happening => ({ type: "task.step", task: "A-1", step, attempt });
  const using = (model: string): Happening => ({
    type: "iteration.started",
    task: "A-1",
    iteration: 1,
    model,
  });

  it("names an attempt's model when it is not the usual one", () => {
    const lines = linesThatStay([
      step("running"),
      using("small"),
      step("checking"),
      step("running", 2),
      using("big"),
    ]);
    assert.equal(lines.length, 1);
    assert.match(lines[0], /uses the model big/);
  });

  it("says once that a task goes on with kept work", () => {
    const lines = linesThatStay([step("checking"), step("reviewing")]);
    assert.equal(lines.length, 1);
    assert.match(lines[0], /goes on with the work that was kept/);
  });

  it("raises no alarm for Setup, which may fail in a new project", () => {
    const failed = {
      type: "check.finished",
      command: "npm i",
      ok: false,
      output: "",
      durationMs: 0,
      at: 0,
    } as const;
    const levels = [true, false].map((setup) => logEntryFor({ ...failed, setup }, emptyState())?.level);
    assert.deepEqual(levels, ["debug", "step"]);
  });
});

describe("a typed answer", () => {
  const choices = ["yes", "no"].map((answer) => ({ answer, label: `Say ${answer}` }));

  it("is a choice by its number, word, letter or label, and nothing else", () => {
    const answers = ["2", "YES", "n", "say yes", "3", "maybe", ""].map((typed) =>
      answerTo({ text: "", choices }, typed),
    );
    assert.deepEqual(answers, ["no", "yes", "no", "yes", undefined, undefined, undefined]);
  });

  it("is itself where any text will do, and a suggested number is not a position", () => {
    const question = {
      text: "",
      choices: ["2", "4"].map((n) => ({ answer: n, label: n })),
      freeText: "Answer",
    };
    assert.deepEqual(
      ["2", "8080", "ask Bo"].map((typed) => answerTo(question, typed)),
      ["2", "8080", "ask Bo"],
    );
  });
});

describe("in a terminal", () => {
  const serve = providers();
  before(function () {
    if (!/util-linux/.test(String(spawnSync("script", ["--version"]).stdout))) this.skip();
  });

  function inTerminal(cwd: string, args: string[], env: Env = {}) {
    const command = `stty rows 24 cols 80; exec ${[process.execPath, CLI, ...args].map(quote).join(" ")}`;
    const terminal = { TERM: "xterm", NO_COLOR: "", SHELL: "/bin/sh", ...env };
    const { child, seen, ended } = launchProgram(cwd, "script", ["-qec", command, "/dev/null"], terminal);
    let read = 0;
    const answer = async (question: string, keys: string) => {
      await until(`it asks "${question}"`, () =>
        new RegExp(`${question}[^]*> `).test(seen.stdout.slice(read)),
      );
      read = seen.stdout.length;
      child.stdin.write(keys);
    };
    return { answer, ended };
  }

  it("asks one question at a time, below a live list, and does not wait on a blocked task", async () => {
    const { env } = await serve((seen) =>
      seen.task === "B-1" ? finish("blocked", "No key.") : diligent(seen),
    );
    const cwd = projectWith(["A-1", { id: "B-1", after: [] }]);
    const { answer, ended } = inTerminal(cwd, ["start", "--no-sandbox", "--approve-landings"], env);
    await answer("own commands be approved", "what?\r");
    await answer("Type a number from 1 to 3", "1\r");
    await answer("Land it", "y\r");

    const { code, stdout } = await ended;
    assert.deepEqual([code, landed(cwd)], [1, ["A-1"]]);
    assert.match(stdout, /0\/2 done/);
    assert.match(stdout, /Not confined.*\r\n {10}[\w ]*turned off/);
    assert.match(stdout, /\+A-1\r\n/);
  });

  it("stops on Ctrl+C during a prompt, and uses no escapes under NO_COLOR", async () => {
    const { env } = await serve(diligent);
    await Promise.all(
      ["", "1"].map(async (NO_COLOR) => {
        const { answer, ended } = inTerminal(projectWith(["A-1"]), ["start", "--no-sandbox"], {
          ...env,
          NO_COLOR,
        });
        await answer("own commands be approved", "\u0003");
        const { code, stdout } = await ended;
        assert.deepEqual([code, stdout.includes("\u001B")], [2, !NO_COLOR]);
        assert.match(stdout, /Stopped\. The work so far is kept/);
      }),
    );
  });

  it("asks which of several plans is meant", async () => {
    const cwd = folderWith({ "specs/a/tasks.md": planText(["A-1"]), "specs/b/tasks.md": planText(["B-1"]) });
    const { answer, ended } = inTerminal(cwd, ["status"]);
    await answer("Which one", "2\r");
    assert.match((await ended).stdout, /Write part b/);
  });

  it("is cancelled by Ctrl+C at a question outside a run", async () => {
    const cwd = folderWith({ "specs/a/tasks.md": planText(["A-1"]), "specs/b/tasks.md": planText(["B-1"]) });
    const { answer, ended } = inTerminal(cwd, ["start"]);
    await answer("Which one", "\u0003");
    const { code, stdout } = await ended;
    assert.deepEqual([code, stdout.includes("Name one of them")], [2, false]);
  });

  it("shows the change that waits for approval, also in a later run", async () => {
    const { env } = await serve(diligent);
    const cwd = projectWith([{ id: "A-1", fields: "**Approval**: required" }, "A-2"]);
    for (const keys of ["2\r", "1\r"]) {
      const { answer, ended } = inTerminal(cwd, ["start", "--allow-all-commands"], env);
      await answer("wait for your approval", keys);
      const { stdout } = await ended;
      assert.match(stdout, /A-1\.txt \(added\)[^]*\+A-1\r\n/);
      assert.doesNotMatch(stdout, /PROGRESS\.md \(/);
    }
    assert.deepEqual(landed(cwd), ["A-1", "A-2"]);
  });
});
