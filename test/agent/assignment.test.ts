import assert from "node:assert/strict";
import { type AgentEvent, type Assignment, type Briefing, Supervisor } from "../../src/agent/assignment.ts";
import type { Failure } from "../../src/agent/backend.ts";
import { Pacer } from "../../src/agent/pacer.ts";
import { finishTask, type Report } from "../../src/agent/tools/finish-task.ts";
import { runCommandTool } from "../../src/agent/tools/run-command.ts";
import { readingTools, writingTools } from "../../src/agent/tools/toolsets.ts";
import { keepSecret } from "../../src/shell/secrets.ts";
import { type Files, folderWith, read } from "../support/folders.ts";
import { call, finish, runCommand, type Said, type Script, writeFile } from "../support/script.ts";
import { scriptedBackend } from "../support/scripted-backend.ts";
import { until } from "../support/until.ts";

type Extras = Partial<Assignment<Report> & Briefing> & {
  files?: Files;
  maxInputTokens?: number;
  pacer?: Pacer;
  stallMs?: number;
};

const TASK = "Add the health route.";

function assign(script: Script | Said[], extras: Extras = {}) {
  const root = folderWith(extras.files);
  const folder = { root, cwd: root };
  const backend = scriptedBackend(Array.isArray(script) ? () => script.shift() ?? "" : script, extras);
  const events: AgentEvent[] = [];
  const stop = new AbortController();
  const concluded = new Supervisor(
    {
      model: "small",
      instructions: () => "Work.",
      tools: [
        ...readingTools(folder),
        ...writingTools(folder),
        runCommandTool(async (name) => ({ ok: false, text: read(root, name) })),
      ],
      terminal: finishTask,
      ...extras,
    },
    {
      backend,
      pacer: extras.pacer ?? new Pacer(),
      stallMs: extras.stallMs ?? 60_000,
      signal: stop.signal,
      onEvent: (event) => events.push(event),
    },
  ).carryOut({ brief: () => TASK, ...extras });
  const waits = () =>
    events.flatMap((event) => (event.type === "waiting" ? [[event.failure.kind, event.forMs]] : []));
  return { root, concluded, events, waits, stop, requests: backend.requests };
}

async function outcomeOf(script: Script | Said[], extras?: Extras) {
  const work = assign(script, extras);
  return { ...work, ...(await work.concluded) };
}

describe("an assignment whose provider misbehaves", () => {
  it("waits visibly, and goes on in the same conversation", async () => {
    const troubles = (["rate-limit", "server-error", "dropped"] as const).map((trouble) => ({
      trouble,
      retryAfterMs: 2,
    }));
    const { kind, waits, requests } = await outcomeOf([writeFile("a", ""), ...troubles, finish()]);
    assert.equal(kind, "finished");
    assert.deepEqual(waits(), [
      ["rate-limit", 2],
      ["outage", 2],
      ["outage", 2],
    ]);
    assert.deepEqual(requests.at(-1)?.results, ["Written."]);
  });

  it("tries a silent stream again, however many rate limits came before", async () => {
    const limits = Array<Said>(5).fill({ trouble: "rate-limit", retryAfterMs: 1 });
    const { kind, waits } = await outcomeOf([...limits, { trouble: "silent" }, finish()], { stallMs: 30 });
    assert.deepEqual([kind, waits().at(-1)], ["finished", ["stall", 0]]);
  });

  for (const trouble of ["quota", "sign-in", "unknown-model"] as const) {
    it(`stops at once for ${trouble}`, async () => {
      const { kind, requests } = await outcomeOf([{ trouble }, finish()]);
      assert.deepEqual([kind, requests.length], ["failed", 1]);
    });
  }

  it("gives up on an outage that never ends, but not on many short ones", async () => {
    const outage: Said = { trouble: "server-error", retryAfterMs: 0 };
    assert.equal((await outcomeOf(() => outage)).kind, "failed");
    const patchy = Array.from({ length: 20 }, (_, n) => [outage, writeFile("a", `${n}`)]).flat();
    assert.equal((await outcomeOf([...patchy, finish()])).kind, "finished");
  });

  it("holds every conversation for one's rate limit, and can be stopped meanwhile", async () => {
    const pacer = new Pacer();
    const working = ["write_file", "finish_task"].map((tool) =>
      assign(() => until("the limit is in force", () => pacer.share(3) === 1).then(() => call(tool)), {
        pacer,
      }),
    );
    await until("both are asking", () => working.every(({ requests }) => requests.length > 0));
    const limited = assign([{ trouble: "rate-limit", retryAfterMs: 3_600_000 }], { pacer });
    await until("their tools have run, and they say that they wait", () =>
      working.every(({ events }) => events.at(-1)?.type === "waiting"),
    );
    const all = [limited, ...working, assign([finish()], { pacer })];
    await outcomeOf([writeFile("a", ""), finish()]);

    for (const { stop } of all) stop.abort();
    for (const { concluded } of all) assert.equal((await concluded).kind, "aborted");
    assert.deepEqual(
      all.map(({ requests }) => requests.length),
      [1, 1, 1, 0],
    );
  });

  it("lets those that a rate limit held come back one by one", async () => {
    const pacer = new Pacer();
    const { signal } = new AbortController();
    const limitedAt = Date.now();
    pacer.waitAfter({ kind: "rate-limit", message: "", retryAfterMs: 400 }, 0);
    await Promise.all([1, 2, 3].map(() => pacer.clear(signal, () => {})));
    // Each waits a quarter of the pause longer than the one before it.
    assert.ok(Date.now() - limitedAt > 690);
  });

  it("backs off further each time, and not for an address that never answered", () => {
    const pacer = new Pacer();
    const waits = (kind: Failure["kind"]) =>
      [0, 1, 2, 20].map((n) => pacer.waitAfter({ kind, message: "" }, n));
    assert.deepEqual(waits("rate-limit"), [10_000, 30_000, 60_000, undefined]);
    assert.deepEqual(waits("outage"), [500, 2000, 8000, undefined]);
    assert.equal(waits("unreachable")[0], undefined);
    for (let answers = 0; answers < 8; answers++) pacer.answered();
    assert.deepEqual([waits("unreachable")[0], pacer.share(3)], [2000, 3]);
  });
});

describe("an assignment that outgrows a 12k-token model", () => {
  const maxInputTokens = 12_000;

  it("goes on afresh as often as it takes, with the task, the answers and the work so far", async () => {
    const writes = Array.from({ length: 30 }, (_, n) => writeFile(`part${n}.js`, "code\n".repeat(2500)));
    const { kind, requests } = await outcomeOf(["Which port should I use?", ...writes, finish()], {
      maxInputTokens,
      ask: async () => "Port 8123.",
    });
    const fresh = requests.filter(({ step }) => step === 0).slice(1);
    assert.deepEqual([kind, fresh.length > 6], ["finished", true]);
    for (const { brief } of fresh) assert.match(brief, /^Add the health route[^]*part0\.js[^]*Port 8123/);
  });

  it("still sees the failure in the middle of a 5 MB log", async () => {
    const half = "ok 1 - a test that passes\n".repeat(100_000);
    const files = { log: `${half}not ok 2 - the sum is wrong\n${half}` };
    const { kind, requests } = await outcomeOf(
      [runCommand("log"), call("read_file", { path: "log" }), finish()],
      {
        files,
        maxInputTokens,
      },
    );
    assert.equal(kind, "finished");
    assert.match(requests.at(-1)?.brief ?? "", /^Add the health route[^]*the sum is wrong/);
  });

  it("keeps a command's failure when a later result fills the recap", async () => {
    const files = {
      log: `${"ok 1\n".repeat(200)}not ok 2 - the sum is wrong`,
      code: "a line of its code, and a long one\n".repeat(5000),
    };
    const steps = [runCommand("log"), call("read_file", { path: "code" }), finish()];
    const { requests } = await outcomeOf(steps, { files, maxInputTokens });
    assert.match(requests.at(-1)?.brief ?? "", /the sum is wrong\n- read_file code\na line of its code/);
  });

  it("shrinks the brief to fit, and gives up when the task alone is too large", async () => {
    const sized = (chars: (room: number) => number): Extras => ({
      maxInputTokens,
      brief: (room) => "x".repeat(chars(room)),
    });
    const shrunk = await outcomeOf(
      [finish()],
      sized((room) => 128_000 * room),
    );
    assert.equal(shrunk.requests[0]?.brief.length, 32_000);
    const hopeless = await outcomeOf(
      [finish()],
      sized(() => 128_000),
    );
    assert.match(hopeless.kind === "gave-up" ? hopeless.reason : "", /does not fit small/);
  });
});

describe("an assignment that sheds old output", () => {
  const textOf = (n: number) => `part ${n} begins\n${"a line of its code\n".repeat(1500)}part ${n} ends`;
  const files = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`part${n}`, textOf(n)]));
  const reads = Object.keys(files).map((path) => call("read_file", { path }));

  it("goes on afresh once, with its edits and with all that it has just asked for", async () => {
    const steps = [
      ...reads.slice(0, 5),
      [writeFile("new.js", "the new code"), ...reads.slice(5, 7)],
      finish(),
    ];
    const { kind, requests } = await outcomeOf(steps, { files, sheds: true });
    assert.deepEqual([kind, requests.map(({ step }) => step)], ["finished", [0, 1, 2, 3, 4, 5, 0]]);
    const brief = requests.at(-1)?.brief ?? "";
    for (const kept of [TASK, "read_file part0", "the new code", textOf(5), textOf(6)])
      assert.ok(brief.includes(kept), kept.slice(0, 20));
    assert.doesNotMatch(brief, /part 0 begins/);
  });

  it("keeps all that it has read until it has changed something", async () => {
    const { requests } = await outcomeOf([...reads, finish()], { files, sheds: true });
    assert.equal(requests.at(-1)?.results.length, reads.length);
  });

  it("may read again what was shed, without being taken to go in circles", async () => {
    const steps = [...reads, writeFile("new.js", ""), ...reads, finish()];
    assert.equal((await outcomeOf(steps, { files, sheds: true })).kind, "finished");
  });
});

describe("an assignment whose model strays", () => {
  it("reminds it once of the terminal tool, and again after further work", async () => {
    const talker = await outcomeOf(() => "All done.");
    assert.deepEqual([talker.kind, talker.requests.length], ["replied", 2]);
    assert.match(talker.requests[1]?.lastMessage ?? "", /finish_task/);
    assert.equal((await outcomeOf(["I will write it.", writeFile("a", ""), "", finish()])).kind, "finished");
  });

  it("puts a question to the user, but not a courtesy", async () => {
    const asked: string[] = [];
    const ask = async (question: string) => (asked.push(question), "SQLite.");
    const { requests } = await outcomeOf(["Which database?", "Done. Anything else?", finish()], { ask });
    assert.deepEqual([asked, requests[1]?.lastMessage], [["Which database?"], "SQLite."]);
  });

  const circles: Record<string, Script> = {
    "one call": () => call("list_files"),
    "two edits in turn": ({ step }) => writeFile("a", `${step % 2}`),
    "an invented tool": () => call("bash", { command: "ls" }),
    "malformed arguments": () => call("finish_task", "{"),
    "a question": () => "Which one?",
    "a call and prose in turn": ({ step }) => (step % 2 ? "Hm." : call("list_files")),
  };
  for (const [circle, script] of Object.entries(circles)) {
    it(`stops it early for repeating ${circle}`, async () => {
      const { kind, requests } = await outcomeOf(script, { ask: async () => "The first." });
      assert.notEqual(kind, "finished");
      assert.ok(requests.length <= 12, `${requests.length} requests`);
    });
  }

  it("warns before it stops, and names the call", async () => {
    const work = await outcomeOf(() => call("list_files"));
    assert.match(work.requests.at(-1)?.results.at(-1) ?? "", /made this call before/);
    assert.match(work.kind === "gave-up" ? work.reason : "", /repeating the same list_files call/);
  });

  it("never stops a hundred steps of editing and testing", async () => {
    const cycle = (n: number) => [writeFile("a", `${n}`), runCommand("a"), call("read_file", { path: "a" })];
    const { kind, requests } = await outcomeOf([
      ...Array.from({ length: 40 }, (_, n) => cycle(n)).flat(),
      finish(),
    ]);
    assert.equal(kind, "finished");
    assert.doesNotMatch(requests.at(-1)?.results.join() ?? "", /made this call before/);
  });

  it("bounds work that is always new", async () => {
    const work = await outcomeOf(({ step }) => call("read_file", { path: `${step}` }));
    assert.match(work.kind === "gave-up" ? work.reason : "", /after 250 steps/);
  });
});

describe("what an assignment tells its model", () => {
  it("brings a hint with the next result, and holds back a finish that has not seen one", async () => {
    const hints = ["Use port 1.", "Use port 2."];
    const { kind, requests } = await outcomeOf([writeFile("a", ""), finish(), finish()], {
      news: () => hints.shift(),
    });
    assert.equal(kind, "finished");
    assert.match(requests[2]?.results.join() ?? "", /^Written.\n\nUse port 1.,Not yet.*\nUse port 2.$/);
  });

  it("holds no key, and nor do its events", async () => {
    const key = "assignment-key-0123456789";
    keepSecret(key);
    const { requests, events } = await outcomeOf([call("read_file", { path: "a" }), finish()], {
      files: { a: `key=${key}` },
      instructions: () => key,
      brief: () => key,
    });
    assert.deepEqual(requests[1]?.results, ["key=***"]);
    assert.ok(!JSON.stringify([requests, events]).includes(key));
  });
});
