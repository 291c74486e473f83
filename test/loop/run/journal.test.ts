import assert from "node:assert/strict";
import { appendFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import {
  Journal,
  journalPieces,
  pruneJournal,
  readJournal,
  recordedRuns,
} from "../../../src/loop/run/journal.ts";
import { emptyState, fold } from "../../../src/loop/run/state.ts";
import { findStateDir } from "../../../src/repo/state-dir.ts";
import { withVariables } from "../../shell/commands.ts";
import { folderWith, read } from "../../support/folders.ts";
import { begin, diligent, person, projectWith } from "../../support/project.ts";
import { finish, runCommand, type Script } from "../../support/script.ts";

const notice = (message: string) => ({ type: "run.notice", message, at: 1 }) as const;
const plain = (value: unknown): unknown =>
  JSON.parse(
    JSON.stringify(value, (_key, each) => (each instanceof Map || each instanceof Set ? [...each] : each)),
  );

describe("the journal", () => {
  it("folds into the state that the live run had", async () => {
    const cwd = projectWith([
      { id: "A-1", after: [] },
      { id: "B-1", after: [] },
    ]);
    const script: Script = (seen) =>
      seen.task === "A-1"
        ? diligent(seen)
        : seen.step
          ? finish("blocked")
          : { text: "Trying.", calls: [runCommand("touch a")] };
    const running = begin(cwd, script, person());
    await running.finished;
    const { events } = await readJournal((await findStateDir(cwd)) ?? "", running.state.runId ?? "");
    const state = emptyState();
    for (const event of events) fold(state, event);
    assert.deepEqual(
      [...state.tasks.values()].map((task) => task.state),
      ["done", "blocked"],
    );
    assert.deepEqual(plain(state), plain(running.state));
  });

  it("passes over a torn last line, and reads it once it is whole", async () => {
    const line = `${JSON.stringify(notice("完成"))}\n`;
    const folder = folderWith({ "journal/1.jsonl": `{"journal":1}\n${line}${line.slice(0, 20)}` });
    const { events, next } = await readJournal(folder, "1");
    appendFileSync(join(folder, "journal/1.jsonl"), line.slice(20));
    assert.deepEqual(
      [events, (await readJournal(folder, "1", next)).events],
      [[notice("完成")], [notice("完成")]],
    );
  });

  it("reads a long run in pieces, and a line that is longer than a piece whole", async () => {
    const written = [
      ...Array.from({ length: 600 }, () => notice("x".repeat(1000))),
      notice("y".repeat(600_000)),
    ];
    const folder = folderWith({
      "journal/1.jsonl": written.map((event) => `${JSON.stringify(event)}\n`).join(""),
    });
    const pieces = [];
    for await (const piece of journalPieces(folder, "1")) pieces.push(piece);
    assert.ok(pieces[0].next <= 256 * 1024);
    assert.deepEqual(
      pieces.flatMap(({ events }) => events),
      written,
    );
  });

  it("refuses a newer format", async () => {
    await assert.rejects(
      readJournal(folderWith({ "journal/1.jsonl": '{"journal":2}\n' }), "1"),
      /newer copilot-ralph/,
    );
  });

  it("hides a key that was streamed in pieces", async () => {
    const folder = folderWith();
    await withVariables({ OPENAI_API_KEY: "first-second" }, async () => {
      const journal = new Journal(folder, "1");
      for (const text of ["first-", "second"]) journal.append({ type: "model.text", role: "R", text, at: 1 });
      journal.close();
    });
    assert.match(read(folder, "journal/1.jsonl"), /^\{"journal":1\}\n.*"text":"\*\*\*"/);
  });

  it("drops the oldest runs beyond its count and its size", async () => {
    const folder = folderWith(Object.fromEntries([1, 2, 3, 4].map((run) => [`journal/${run}.jsonl`, ""])));
    await pruneJournal(folder, 3);
    assert.deepEqual(await recordedRuns(folder), ["2", "3", "4"]);
    truncateSync(join(folder, "journal/3.jsonl"), 101 * 2 ** 20);
    await pruneJournal(folder);
    assert.deepEqual(await recordedRuns(folder), ["4"]);
  });
});
