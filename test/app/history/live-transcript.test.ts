import assert from "node:assert/strict";
import { join } from "node:path";
import { LiveTranscript, MAX_TRANSCRIPT_LENGTH } from "../../../src/app/history/live-transcript.ts";
import type { Happening } from "../../../src/loop/run/events.ts";
import { Journal } from "../../../src/loop/run/journal.ts";
import { repoWith } from "../../support/folders.ts";

describe("a live transcript", () => {
  let cwd: string;
  let transcript: LiveTranscript;
  beforeEach(() => {
    cwd = repoWith({ "app.txt": "fine\n" });
    transcript = new LiveTranscript(cwd, "/PRD.md", "A-1");
  });
  const started = (planPath: string): Happening => ({ type: "run.started", runId: "", planPath });
  const said = (text: string, task = "A-1"): Happening => ({ type: "model.text", role: "", task, text });

  function record(runId: string, ...events: Happening[]) {
    const journal = new Journal(join(cwd, ".git/ralph"), runId);
    for (const event of events) journal.append({ ...event, at: 0 });
    journal.close();
  }

  it("grows across readings and runs, with nothing of other tasks or plans", async () => {
    record("1", started("/PRD.md"), said("one "), said("other task", "A-2"));
    assert.equal(await transcript.read(), "one ");
    record("1", said("two "));
    record("2", started("/other.md"), said("other plan"));
    record("3", started("/PRD.md"), said("three"));
    assert.equal(await transcript.read(), "one two three");
  });

  it("begins anew when a task that landed is done again", async () => {
    record("1", started("/PRD.md"), said("old"), {
      type: "task.landed",
      task: "A-1",
      commit: "",
      checks: [],
      manual: [],
    });
    record(
      "2",
      started("/PRD.md"),
      { type: "task.step", task: "A-1", step: "running", attempt: 1 },
      said("new"),
    );
    assert.equal(await transcript.read(), "new");
  });

  it("names each speaker once, as they take over", async () => {
    const by = (role: string, text: string): Happening => ({ type: "model.text", role, task: "A-1", text });
    record("1", started("/PRD.md"), by("Executor", "It "), by("Executor", "works."), by("Reviewer", "No."));
    assert.equal(await transcript.read(), "── Executor ──\nIt works.\n\n── Reviewer ──\nNo.");
  });

  it("holds only the end of a long one, and says so", async () => {
    record("1", started("/PRD.md"), said(`${"word ".repeat(MAX_TRANSCRIPT_LENGTH)}end`));
    const text = await transcript.read();
    assert.match(text, /^The beginning is left out.*end$/s);
    assert.ok(text.length < MAX_TRANSCRIPT_LENGTH);
  });
});
