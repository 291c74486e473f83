import * as l10n from "@vscode/l10n";
import type { RunEvent } from "../../loop/run/events.ts";
import { journalPieces, recordedRuns } from "../../loop/run/journal.ts";
import { findStateDir } from "../../repo/state-dir.ts";
import { taskOf, Transcriber } from "./transcript.ts";

export const MAX_TRANSCRIPT_LENGTH = 200_000;

/** The end of one task's transcript. It comes from the journal, so it is the same wherever the run is. */
export class LiveTranscript {
  readonly #cwd: string;
  readonly #planPath: string;
  readonly #key: string;
  #place = { runId: "", offset: 0, isOfPlan: true };
  #transcriber = new Transcriber();
  #hasLanded = false;
  #text = "";
  #isCut = false;

  constructor(cwd: string, planPath: string, key: string) {
    this.#cwd = cwd;
    this.#planPath = planPath;
    this.#key = key;
  }

  /** Reads only what is new. Await one reading before the next. */
  async read(): Promise<string> {
    const stateDir = await findStateDir(this.#cwd);
    if (!stateDir) return "";
    for (const runId of await recordedRuns(stateDir)) {
      if (runId > this.#place.runId) this.#place = { runId, offset: 0, isOfPlan: true };
      if (runId === this.#place.runId) await this.#readOn(stateDir);
    }
    const note = l10n.t("The beginning is left out. `copilot-ralph log <id> --transcript` prints all of it.");
    return this.#isCut ? `${note}\n\n${this.#text}` : this.#text.trimStart();
  }

  async #readOn(stateDir: string): Promise<void> {
    const place = this.#place;
    for await (const { events, next } of journalPieces(stateDir, place.runId, place.offset)) {
      if (!place.isOfPlan) return;
      place.offset = next;
      for (const event of events) {
        if (event.type === "run.started") place.isOfPlan = event.planPath === this.#planPath;
        if (place.isOfPlan && taskOf(event) === this.#key) this.#add(event);
      }
    }
  }

  #add(event: RunEvent): void {
    // A task that is worked on after it has landed was undone, or belongs to a newer plan.
    if (this.#hasLanded && (event.type === "iteration.started" || event.type === "task.step"))
      [this.#transcriber, this.#text, this.#isCut, this.#hasLanded] = [new Transcriber(), "", false, false];
    if (event.type === "task.landed") this.#hasLanded = true;
    this.#text += this.#transcriber.pieceFor(event);
    if (this.#text.length <= MAX_TRANSCRIPT_LENGTH) return;
    // Half goes at once, so that the lines seldom move under a reader.
    this.#text = this.#text.slice(-MAX_TRANSCRIPT_LENGTH / 2).toWellFormed();
    this.#isCut = true;
  }
}
