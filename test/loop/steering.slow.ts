import assert from "node:assert/strict";
import { sendOrder } from "../../src/app/steering.ts";
import { read } from "../support/folders.ts";
import {
  begin,
  briefs,
  diligent,
  eventsOf,
  inTurn,
  landed,
  meanwhile,
  person,
  projectWith,
  run,
  statuses,
} from "../support/project.ts";
import { finish, withLenientReviewer, writeFile, type Script } from "../support/script.ts";
import { until } from "../support/until.ts";

describe("a person who is there", () => {
  it("answers the Executor's question, and the Reviewer hears of it", async () => {
    const script = withLenientReviewer(({ step, lastMessage }) =>
      step ? [writeFile("port", lastMessage), finish()] : "Which port?",
    );
    const cwd = projectWith(["A-1"]);
    const result = await run(cwd, script, person({ model: ["8080"] }));
    assert.equal(read(cwd, "port"), "8080");
    assert.match(briefs(result, "reviewer").join(), /Which port\?.*8080/);
  });

  it("answers a block with a note for another try, and then by skipping", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    const script: Script = (seen) => (seen.task === "A-1" ? finish("blocked", "No key.") : diligent(seen));
    const result = await run(cwd, script, person({ blocked: ["Use a fake key.", "skip"] }));
    assert.match(briefs(result)[1] ?? "", /Use a fake key/);
    assert.deepEqual([result.exitCode, statuses(cwd)], [0, { "A-1": "skipped", "A-2": "done" }]);
  });

  it("retries a blocked task by an order, which closes its question", async () => {
    const script = inTurn([finish("blocked")], [writeFile("a", ""), finish()]);
    const running = begin(projectWith(["A-1"]), script, {
      allowAllCommands: true,
      ask: () => new Promise(() => {}),
    });
    await until("it asks", () => running.state.questions.size);
    running.steer({ type: "retry", task: "A-1" });
    assert.deepEqual([(await running.finished).exitCode, running.state.questions.size], [0, 0]);
  });

  it("approves each landing, asks for a change, or holds it for a later start", async () => {
    const cwd = projectWith(["A-1"]);
    const first = await run(cwd, diligent, {
      ...person({ landing: ["Make it blue.", "no"] }),
      approveLandings: true,
      attempts: 1,
    });
    assert.match(briefs(first)[1] ?? "", /Make it blue/);
    assert.deepEqual([first.exitCode, first.blocked, landed(cwd)], [1, [], []]);
    const second = await run(cwd, diligent, { ...person({ landing: ["yes"] }), approveLandings: true });
    assert.deepEqual([second.requests, landed(cwd)], [[], ["A-1"]]);
  });

  it("approves a checkpoint before the tasks after it start, at once or with --approve", async () => {
    const fields = "**Needs approval**: yes";
    const cwd = projectWith([{ id: "A-1", fields }, { id: "A-2", fields }, "A-3"]);
    const first = await run(cwd, diligent, person({ checkpoint: ["yes", "no"] }));
    assert.match(first.reason, /--approve A-2/);
    assert.deepEqual([first.exitCode, landed(cwd)], [1, ["A-1", "A-2"]]);
    assert.equal((await run(cwd, diligent, { approve: "A-2" })).exitCode, 0);
  });
});

describe("orders to a run", () => {
  it("bring a hint from another process to the Executor before it may finish", async () => {
    const cwd = projectWith(["A-1"]);
    const hint = async () => {
      await sendOrder(cwd, { type: "hint", text: "Mind the gap." });
      await until("it is heard", () => eventsOf(running, "task.hinted").length);
    };
    const script = withLenientReviewer(({ results }) => [
      ...results.map((text) => writeFile("heard", text)),
      finish(),
    ]);
    const running = begin(cwd, meanwhile(hint, script));
    assert.equal((await running.finished).iterations, 1);
    assert.match(read(cwd, "heard"), /Mind the gap/);
  });

  it("skip a task that is under way", async () => {
    const cwd = projectWith(["A-1"]);
    const running = begin(
      cwd,
      meanwhile(
        () => running.steer({ type: "skip", task: "A-1" }),
        () => ({ trouble: "silent" }),
      ),
    );
    assert.deepEqual([(await running.finished).exitCode, statuses(cwd)], [0, { "A-1": "skipped" }]);
  });

  it("pause after the task that is under way", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    const running = begin(
      cwd,
      meanwhile(() => running.steer({ type: "pause" })),
    );
    const { outcome, exitCode } = await running.finished;
    assert.deepEqual([outcome, exitCode, landed(cwd), running.requests.length], ["paused", 2, ["A-1"], 2]);
  });
});
