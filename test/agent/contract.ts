// What every back end must do. It also runs inside VS Code's extension host, so it imports nothing that needs a checkout.
import assert from "node:assert/strict";
import type {
  Backend,
  Conversation,
  ConversationSetup,
  Ending,
  Failure,
  ModelEvent,
  Tool,
} from "../../src/agent/backend.ts";
import { call, type Said, type Script, type Seen, type Trouble } from "../support/script.ts";
import { until } from "../support/until.ts";

type Start = (script: Script) => Promise<{ backend: Backend; stop(): Promise<void> }>;

const failureKinds: [Trouble, Failure["kind"]][] = [
  ["rate-limit", "rate-limit"],
  ["quota", "quota"],
  ["sign-in", "sign-in"],
  ["context-overflow", "context-overflow"],
  ["server-error", "outage"],
  ["dropped", "outage"],
  ["unknown-model", "other"],
];

const note = (text: string) => call("note", { text });
const done = (text = "done") => call("done", { text });
const inTurn =
  (...replies: Said[]): Script =>
  ({ step }) =>
    replies[step] ?? "The script has run out.";
const kindOf = (ending: Ending) => (ending.kind === "failed" ? ending.failure.kind : ending.kind);

/** Notes its `text` in `ran`, after `work`. It fails when the text is missing or is "fail". */
function notingTool(name: string, ran: string[], work?: (text: string) => Promise<unknown>): Tool {
  return {
    name,
    description: `The ${name} tool.`,
    parameters: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
    terminal: name === "done",
    async run(args) {
      const text = (args as { text?: unknown } | undefined)?.text;
      if (typeof text !== "string") return { ok: false, text: "The text is missing." };
      await work?.(text);
      ran.push(text);
      return { ok: text !== "fail", text: `Noted ${text}.` };
    },
  };
}

/** Declares the suite. `start` is called once, and its back end serves every test. */
export function backendContract(name: string, start: Start) {
  describe(`${name} keeps the back end contract`, () => {
    let started: Awaited<ReturnType<Start>>;
    const scripts = new Map<string, Script>();
    const conversations: Conversation[] = [];

    before(async () => {
      started = await start((seen) => scripts.get(/Brief \d+\./.exec(seen.brief)?.[0] ?? "")?.(seen) ?? "");
    });
    afterEach(() => Promise.all(conversations.splice(0).map((conversation) => conversation.close())));
    after(() => started.stop());

    async function open(
      script: Script,
      { work, ...setup }: Partial<ConversationSetup> & { work?: (text: string) => Promise<unknown> } = {},
    ) {
      const brief = `Brief ${scripts.size}.`;
      const requests: Seen[] = [];
      const events: ModelEvent[] = [];
      const ran: string[] = [];
      const stop = new AbortController();
      scripts.set(brief, (seen) => {
        requests.push(seen);
        return script(seen);
      });
      const conversation = await started.backend.open({
        model: await started.backend.pickModel([], stop.signal),
        instructions: "Follow the brief.",
        tools: [notingTool("note", ran, work), notingTool("done", ran, work)],
        stallMs: 50_000,
        signal: stop.signal,
        onEvent: (event) => events.push(event),
        ...setup,
      });
      conversations.push(conversation);
      return { conversation, brief, requests, events, ran, stop, begin: () => conversation.send(brief) };
    }

    it("shows the model our instructions, the brief and our tools", async () => {
      const { begin, requests } = await open(() => "Hello.");
      await begin();
      assert.equal(requests.length, 1);
      assert.match(requests[0].instructions, /Follow the brief\./);
      assert.deepEqual(requests[0].tools.toSorted(), ["done", "note"]);
    });

    it("runs the calls of one reply one at a time, in order", async () => {
      const log: string[] = [];
      const work = async (text: string) => {
        log.push(`start ${text}`);
        let polls = 0;
        await until("other calls have had a chance to start", () => ++polls > 2);
        log.push(`end ${text}`);
      };
      const { begin, requests } = await open(inTurn([note("a"), note("b"), note("c")], done()), { work });
      assert.deepEqual(await begin(), { kind: "finished" });
      assert.deepEqual(log.slice(0, 6), ["start a", "end a", "start b", "end b", "start c", "end c"]);
      assert.deepEqual(requests[1].results, ["Noted a.", "Noted b.", "Noted c."]);
    });

    it("makes no request and runs no tool after a terminal tool succeeds", async () => {
      const { begin, conversation, requests, ran } = await open(inTurn([note("a"), done(), note("late")]));
      assert.deepEqual(await begin(), { kind: "finished" });
      await conversation.close();
      assert.deepEqual(ran, ["a", "done"]);
      assert.equal(requests.length, 1);
    });

    it("refuses a terminal tool after a failed call in the same reply", async () => {
      const { begin, requests, ran } = await open(inTurn([note("fail"), done("early")], done("later")));
      assert.deepEqual(await begin(), { kind: "finished" });
      assert.deepEqual(ran, ["fail", "later"]);
      assert.match(requests[1].results[0], /Noted fail\./);
      assert.match(requests[1].results[1], /Refused, because note failed/);
    });

    it("goes on when a terminal tool fails", async () => {
      const { begin, requests, ran } = await open(inTurn(done("fail"), done()));
      assert.deepEqual(await begin(), { kind: "finished" });
      assert.deepEqual(ran, ["fail", "done"]);
      assert.match(requests[1].results[0], /Noted fail\./);
    });

    it("ends on prose with the last reply alone, and takes a second message", async () => {
      const script = inTurn({ text: "Looking. ", calls: [note("a")] }, "All 完成.", done());
      const { begin, conversation, brief, requests, events } = await open(script);
      assert.deepEqual(await begin(), { kind: "replied", text: "All 完成." });
      const streamed = events.map((event) => (event.type === "text" ? event.text : "")).join("");
      assert.equal(streamed, "Looking. All 完成.");

      assert.deepEqual(await conversation.send("Now finish."), { kind: "finished" });
      assert.ok(requests[2].brief.includes(brief));
      assert.match(requests[2].lastMessage, /Now finish\./);
      assert.deepEqual(requests[2].results, ["Noted a."]);
    });

    it("ends on an empty reply", async () => {
      const { begin } = await open(inTurn({ text: "Looking.", calls: [note("a")] }, ""));
      assert.deepEqual(await begin(), { kind: "replied", text: "" });
    });

    it("keeps conversations that run side by side apart", async () => {
      const pair = await Promise.all(["a", "b"].map((text) => open(inTurn(note(text), done()))));
      await Promise.all(pair.map(({ begin }) => begin()));
      assert.deepEqual(
        pair.map(({ requests }) => requests[1].results),
        [["Noted a."], ["Noted b."]],
      );
    });

    it("reports usage once for each reply, before its tools have finished", async () => {
      const usages = () => events.flatMap((event) => (event.type === "usage" ? [event.usage] : []));
      const work = (text: string) => until("usage is reported", () => usages().length === Number(text));
      const { begin, events } = await open(inTurn(note("1"), done("2")), { work });
      await begin();
      const [first, second] = usages();
      assert.equal(usages().length, 2);
      assert.deepEqual([first.requests, second.requests], [1, 1]);
      assert.ok(first.inputTokens > 0 && first.outputTokens > 0);
      assert.ok(second.inputTokens > first.inputTokens);
      assert.ok(second.cachedTokens <= second.inputTokens);
    });

    it("makes no request once aborted", async () => {
      const { begin, stop, requests } = await open(() => "Hello.");
      stop.abort();
      assert.deepEqual(await begin(), { kind: "aborted" });
      assert.equal(requests.length, 0);
    });

    it("aborts during a request", async () => {
      const { begin, stop, requests } = await open(() => ({ trouble: "silent" }));
      const ending = begin();
      await until("the request arrives", () => requests.length);
      stop.abort();
      assert.deepEqual(await ending, { kind: "aborted" });
    });

    it("aborts during a tool, once that tool has ended", async () => {
      let polls = 0;
      const work = async () => {
        stop.abort();
        await until("the back end has had a chance to return early", () => ++polls > 5);
      };
      const { begin, stop, requests, ran } = await open(inTurn(note("slow"), done()), { work });
      assert.deepEqual(await begin(), { kind: "aborted" });
      assert.deepEqual(ran, ["slow"]);
      assert.equal(requests.length, 1);
    });

    for (const [trouble, kind] of failureKinds) {
      it(`reports ${trouble} as ${kind}, and retries with its history`, async () => {
        let mended = false;
        const script: Script = ({ step }) =>
          step === 0 ? note("a") : mended ? done() : { trouble, retryAfterMs: 0 };
        const { begin, conversation, brief, requests, ran } = await open(script);
        const ending = await begin();
        assert.equal(kindOf(ending), kind);
        assert.ok(ending.kind === "failed" && ending.failure.message);

        mended = true;
        assert.deepEqual(await conversation.retry(), { kind: "finished" });
        assert.deepEqual(ran, ["a", "done"]);
        assert.ok(requests.at(-1)?.lastMessage.includes(brief));
        assert.deepEqual(requests.at(-1)?.results, ["Noted a."]);
      });
    }

    it("hands an hour-long rate limit back, and retries a first request with its brief", async () => {
      let mended = false;
      const { begin, conversation, brief, requests } = await open(() =>
        mended ? done() : { trouble: "rate-limit", retryAfterMs: 3_600_000 },
      );
      const ending = await begin();
      assert.ok(ending.kind === "failed");
      assert.equal(ending.failure.kind, "rate-limit");
      assert.ok([3_600_000, undefined].includes(ending.failure.retryAfterMs));

      mended = true;
      assert.deepEqual(await conversation.retry(), { kind: "finished" });
      assert.ok(requests.at(-1)?.lastMessage.includes(brief));
    });

    it("takes the model's silence for a stall, but not a tool's", async () => {
      const stallMs = 1500;
      let mended = false;
      const quiet = await open(() => (mended ? done() : { trouble: "silent" }), { stallMs });
      let stalled: Ending | undefined;
      const work = async () => (stalled ??= await quiet.begin());
      const busy = await open(inTurn(note("outlasts a stall"), done()), { stallMs, work });

      assert.deepEqual(await busy.begin(), { kind: "finished" });
      assert.equal(stalled && kindOf(stalled), "stall");
      mended = true;
      assert.deepEqual(await quiet.conversation.retry(), { kind: "finished" });
    });

    const badCalls = {
      "malformed arguments": call("note", "{text: oops}"),
      "arguments that were cut short": call("note", '{"text": "half a sent'),
      "an invented tool": call("bash", { text: "invented" }),
    };
    for (const [what, bad] of Object.entries(badCalls)) {
      it(`answers ${what} with an error, and refuses the terminal tool that follows`, async () => {
        const { begin, requests, ran } = await open(inTurn([bad, done("early")], done("later")));
        assert.deepEqual(await begin(), { kind: "finished" });
        assert.deepEqual(ran, ["later"]);
        assert.equal(requests[1].results.length, 2);
        assert.ok(requests[1].results[0]);
        assert.match(requests[1].results[1], /Refused/);
      });
    }
  });
}
