import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { folderWith, git, read, repoWith, write } from "../support/folders.ts";
import {
  begin,
  diligent,
  eventsOf,
  landed,
  meanwhile,
  planText,
  projectWith,
  run,
} from "../support/project.ts";
import type { Call } from "../support/script.ts";
import { call, finish, verdict, writeFile, type Script } from "../support/script.ts";
import { until } from "../support/until.ts";

const pair = [
  { id: "A-1", after: [] },
  { id: "B-1", after: [] },
];

/** Neither task is reviewed until both are, so that both stand on the same commit. */
function sideBySide(executor: (task: string, brief: string) => Call[]): Script {
  const inReview = new Set();
  return async (seen) => {
    if (seen.role !== "reviewer") return [...executor(seen.task ?? "", seen.brief), finish()];
    inReview.add(seen.task);
    await until("both are in review", () => inReview.size === 2);
    return verdict(seen, true);
  };
}

describe("parallel tasks", () => {
  it("send the second back when they pass alone and fail together", async () => {
    const cwd = projectWith(pair, { "check.sh": "! { test -f A-1 && test -f B-1; }\n" });
    const script = sideBySide((task, brief) =>
      brief.includes("passed earlier")
        ? [call("move_file", { from: task, to: "other" })]
        : [writeFile(task, task)],
    );
    const result = await run(cwd, script);
    assert.deepEqual([result.exitCode, result.iterations], [0, 3]);
    for (const commit of ["HEAD~", "HEAD"])
      assert.match(git(cwd, "ls-tree", "--name-only", commit, "A-1", "B-1"), /^[AB]-1$/);
  });

  it("send the second back when it breaks the Verification of the first", async () => {
    const cwd = repoWith({
      "PRD.md": planText(
        [
          { id: "A-1", after: [], verify: ["test ! -f B-1.txt"] },
          { id: "B-1", after: [] },
        ],
        { checks: [] },
      ),
    });
    const script: Script = async (seen) => {
      if (seen.task === "B-1" && seen.role === "reviewer")
        await until("the first has landed", () => running.state.tasks.get("A-1")?.landed);
      return diligent(seen);
    };
    const running = begin(cwd, script, { attempts: 1 });
    assert.match((await running.finished).blocked[0]?.reason ?? "", /breaks `test ! -f B-1\.txt`/);
    assert.deepEqual(landed(cwd), ["A-1"]);
  });

  it("do not land conflict markers, and spend no attempt on the conflict itself", async () => {
    const cwd = projectWith(pair);
    const script = sideBySide((task, brief) =>
      brief.includes("conflict") ? [] : [writeFile("app.txt", `${task}\n`)],
    );
    const result = await run(cwd, script, { attempts: 1 });
    assert.deepEqual(
      eventsOf(result, "task.sent-back").map(({ gate }) => gate),
      ["conflict", "guard"],
    );
    assert.match(result.blocked[0]?.reason ?? "", /markers are left in app\.txt/);
    assert.equal(read(cwd, "app.txt"), `${landed(cwd).join()}\n`);
  });

  it("lend their job to the next while they are checked again, and take one back before another attempt", async () => {
    // Together, A-1 and B-1 fail. After their reviews, that takes until two later tasks have both begun.
    const gate = folderWith();
    const check = `test -f A-1 -a -f B-1 || exit 0; test -f '${gate}/reviewed' || exit 1; until test -f '${gate}/open'; do sleep 0.02; done; exit 1`;
    const cwd = projectWith([...pair, { id: "C-1", after: [] }, { id: "D-1", after: [] }], {
      "check.sh": check,
    });
    const first = sideBySide((task, brief) =>
      brief.includes("passed earlier")
        ? [call("move_file", { from: task, to: "other" })]
        : [writeFile(task, task)],
    );
    const begun = new Set();
    const script: Script = async (seen) => {
      if (/^[AB]/.test(seen.task ?? "")) {
        const reply = await first(seen);
        if (seen.role === "reviewer") write(gate, { reviewed: "" });
        return reply;
      }
      if (begun.add(seen.task).size === 2) write(gate, { open: "" });
      await until("one is sent back", () => eventsOf(running, "task.sent-back").length > 0);
      return diligent(seen);
    };
    const running = begin(cwd, script, { jobs: 2 });
    assert.equal((await running.finished).exitCode, 0);
    const [lastAttempt] = eventsOf(running, "iteration.started").slice(4);
    const [laterReview] = eventsOf(running, "review.finished").slice(2);
    assert.ok(running.events.indexOf(laterReview) < running.events.indexOf(lastAttempt));
  });

  it("are checked once each, on the code that lands, when they are reviewed in the order that they finished", async () => {
    const tasks = ["A-1", "B-1", "C-1"].map((id) => ({ id, after: [], verify: [`test -f ${id}.txt`] }));
    const cwd = projectWith(tasks, { "check.sh": "echo *-1.txt\n" });
    const stateOf = (id: string) => running.state.tasks.get(id)?.state;
    const script: Script = async (seen) => {
      const before = tasks[tasks.findIndex(({ id }) => id === seen.task) - 1]?.id;
      if (seen.role === "reviewer")
        await until("its turn", () => (before ? stateOf(before) === "done" : stateOf("C-1") === "reviewing"));
      else if (before) await until("the one before is in review", () => stateOf(before) === "reviewing");
      return diligent(seen);
    };
    const running = begin(cwd, script);
    assert.equal((await running.finished).exitCode, 0);
    const runs = eventsOf(running, "check.finished").filter(({ task }) => task);
    assert.deepEqual(
      runs.filter(({ command }) => command === "sh check.sh").map(({ output }) => output),
      ["A-1.txt", "A-1.txt B-1.txt", "A-1.txt B-1.txt C-1.txt"],
    );
    assert.equal(runs.length, 2 + 3 + 4);
  });

  it("do not land on the strength of work that was stacked beneath them and then failed its review", async () => {
    const cwd = projectWith(pair, { "check.sh": "test ! -f B-1.txt || test -f A-1.txt\n" });
    const stateOf = (id: string) => running.state.tasks.get(id)?.state;
    const script: Script = async (seen) => {
      if (seen.task === "B-1" && seen.role !== "reviewer")
        await until("the first is in review", () => stateOf("A-1") === "reviewing");
      if (seen.task === "B-1" || seen.role !== "reviewer") return diligent(seen);
      await until("the second has been reviewed", () => eventsOf(running, "review.finished").length > 0);
      return verdict(seen, false);
    };
    const running = begin(cwd, script, { attempts: 1 });
    const { blocked } = await running.finished;
    assert.deepEqual([landed(cwd), blocked.map(({ id }) => id)], [[], ["A-1", "B-1"]]);
    assert.equal(git(cwd, "diff", "--name-only", "HEAD", "ralph/blocked/B-1"), "B-1.txt");
  });

  it("are reviewed without the work that was stacked beneath them, which may never land", async () => {
    const cwd = projectWith(pair);
    const script: Script = async (seen) => {
      if (seen.role !== "reviewer") {
        if (seen.task === "B-1")
          await until("the first is in review", () => running.state.tasks.get("A-1")?.state === "reviewing");
        return [writeFile(`${seen.task}.txt`, "own\n"), writeFile("app.txt", "alike\n"), finish()];
      }
      if (seen.task === "B-1")
        return seen.step === 0 ? call("search", { pattern: "own" }) : verdict(seen, true);
      await until("the second has been reviewed", () => eventsOf(running, "review.finished").length > 0);
      return verdict(seen, false);
    };
    const running = begin(cwd, script, { attempts: 1 });
    await running.finished;
    assert.deepEqual([landed(cwd), read(cwd, "app.txt")], [["B-1"], "alike\n"]);
    const review = running.requests.findLast(({ role, task }) => role === "reviewer" && task === "B-1");
    assert.match(review?.brief ?? "", /^\+alike$/m);
    assert.deepEqual(review?.results[0].match(/[AB]-1\.txt/g), ["B-1.txt"]);
  });

  it("give up a check on top of work that has been sent back", async () => {
    const cwd = projectWith(pair, { "check.sh": "if test -f A-1.txt -a -f B-1.txt; then sleep 600; fi\n" });
    const script: Script = async (seen) => {
      if (seen.task === "B-1" && seen.role !== "reviewer")
        await until("the first is in review", () => running.state.tasks.get("A-1")?.state === "reviewing");
      if (seen.task === "B-1" || seen.role !== "reviewer") return diligent(seen);
      await until(
        "the second is being checked",
        () => eventsOf(running, "check.started").at(-1)?.task === "B-1",
      );
      return verdict(seen, false);
    };
    const running = begin(cwd, script, { attempts: 1, checkTimeout: "20s" });
    await running.finished;
    assert.deepEqual(landed(cwd), ["B-1"]);
    assert.deepEqual(
      eventsOf(running, "check.finished").filter(({ ok }) => !ok),
      [],
    );
  });

  it("overtake one whose review goes on", async () => {
    const cwd = projectWith(pair);
    const script: Script = async (seen) => {
      if (seen.task === "B-1" && seen.role !== "reviewer")
        await until("the first is in review", () => running.state.tasks.get("A-1")?.state === "reviewing");
      if (seen.task === "A-1" && seen.role === "reviewer")
        await until("the second has landed", () => running.state.tasks.get("B-1")?.landed);
      return diligent(seen);
    };
    const running = begin(cwd, script);
    assert.equal((await running.finished).exitCode, 0);
    assert.deepEqual(landed(cwd), ["B-1", "A-1"]);
    assert.equal(git(cwd, "ls-tree", "--name-only", "HEAD~", "A-1.txt"), "");
  });

  it("find their workspaces set up while the task before them ran", async () => {
    const tasks = ["Z-1", ...pair.map((task) => ({ ...task, after: ["Z-1"] }))];
    const cwd = projectWith([], { "PRD.md": planText(tasks, { setup: ["pwd"] }) });
    const setups = () => eventsOf(running, "check.finished").filter(({ setup }) => setup);
    const running = begin(
      cwd,
      meanwhile(() => until("a spare is set up", () => setups().length === 2)),
    );
    assert.equal((await running.finished).exitCode, 0);
    assert.equal(new Set(setups().map(({ output }) => output)).size, 2);
  });

  it("say so while they wait for a workspace whose Setup has begun", async () => {
    const gate = folderWith();
    const setup = `cd '${gate}'; mkdir first || ! mkdir second || until test -f told; do sleep 0.02; done`;
    const tasks = ["Z-1", ...pair.map((task) => ({ ...task, after: ["Z-1"] }))];
    const result = await run(
      projectWith([], { "PRD.md": planText(tasks, { setup: [setup] }) }),
      meanwhile(() => until("a spare is being set up", () => existsSync(join(gate, "second")))),
      { onEvent: ({ type }) => type === "waiting" && write(gate, { told: "" }) },
    );
    const waits = eventsOf(result, "waiting").map(({ task, wait }) => [task, wait.kind]);
    assert.deepEqual([result.exitCode, waits], [0, [["B-1", "workspace"]]]);
  });

  it("run a check again alone when it collided with another, and take turns from then on", async () => {
    // Whoever takes the port first holds it until the other has run into it.
    const port = `cd '${folderWith()}'; mkdir port || { touch clash; exit 1; }; until test -f clash; do sleep 0.02; done; rmdir port`;
    const cwd = projectWith(
      pair.map((task) => ({ ...task, verify: ["sh port.sh"] })),
      { "port.sh": port },
    );
    const result = await run(cwd, diligent, { attempts: 1 });
    assert.deepEqual([result.exitCode, eventsOf(result, "task.sent-back")], [0, []]);
    assert.match(eventsOf(result, "run.notice")[0]?.message ?? "", /take turns/);
  });

  it("say so while a failed check waits to run alone", async () => {
    const gate = folderWith();
    const after = (name: string) => `until test -f '${gate}/${name}'; do sleep 0.02; done`;
    const verified = [
      { id: "A-1", after: [], verify: ["sh fails.sh"] },
      { id: "B-1", after: [], verify: ["sh slow.sh"] },
    ];
    const cwd = projectWith(verified, {
      "fails.sh": `${after("begun")}; exit 1`,
      "slow.sh": `touch '${gate}/begun'; ${after("told")}`,
    });
    const result = await run(cwd, diligent, {
      attempts: 1,
      onEvent: ({ type }) => type === "waiting" && write(gate, { told: "" }),
    });
    const [{ task, wait }] = eventsOf(result, "waiting");
    assert.deepEqual([task, wait.kind, landed(cwd)], ["A-1", "other-checks", ["B-1"]]);
  });
});
