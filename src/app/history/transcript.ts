import * as l10n from "@vscode/l10n";
import prettyMs from "pretty-ms";
import type { RunEvent } from "../../loop/run/events.ts";
import { plainText } from "../../shell/plain-text.ts";
import { wordWait } from "../wording/activity.ts";

/** The task that an event belongs to, by key. */
export function taskOf(event: RunEvent): string | undefined {
  const about = event.type === "question.asked" ? event.question : event;
  return "task" in about ? about.task : undefined;
}

/** Turns one task's events into text. The pieces are joined as they are, so a transcript can grow. */
export class Transcriber {
  #attempts = 0;
  #speaker: string | undefined;
  #isInProse = false;

  pieceFor(event: RunEvent): string {
    const isProse = event.type === "model.text";
    const text = isProse ? plainText(event.text) : this.#entryFor(event);
    if (!text) return "";
    const speaker = "role" in event ? event.role : undefined;
    const heading = speaker && speaker !== this.#speaker ? `── ${plainText(speaker)} ──\n` : "";
    const goesOn = isProse && this.#isInProse && !heading;
    const gap = goesOn ? "" : this.#isInProse ? "\n\n" : "\n";
    [this.#speaker, this.#isInProse] = [speaker, isProse];
    return gap + heading + text;
  }

  #entryFor(event: RunEvent): string | undefined {
    const entry =
      event.type === "iteration.started"
        ? l10n.t("Attempt {0} begins, on {1}.", ++this.#attempts, event.model)
        : entryOf(event);
    return entry && `[${new Date(event.at).toTimeString().slice(0, 8)}] ${plainText(entry).trimEnd()}\n`;
  }
}

export function transcriptOf(events: readonly RunEvent[]): string {
  const transcriber = new Transcriber();
  return events.map((event) => transcriber.pieceFor(event)).join("");
}

function entryOf(event: RunEvent): string | undefined {
  switch (event.type) {
    case "tool.finished":
      return event.subject || !event.ok
        ? `${mark(event.ok)} ${event.tool} ${event.subject}${indented(event.output)}`
        : undefined;
    case "task.reported":
      return l10n.t("The Executor reports {0}.", event.report.status) + indented(event.report.summary);
    case "check.finished":
      return `${mark(event.ok)} ${event.command} (${prettyMs(event.durationMs)})${indented(event.ok ? "" : event.output)}`;
    case "review.finished": {
      const criteria = event.criteria.map(
        ({ criterion, met, evidence }) => `${mark(met)} ${criterion}: ${evidence}`,
      );
      return `${mark(event.passed)} ${event.reviewer}${indented([...criteria, event.feedback ?? ""].join("\n"))}`;
    }
    case "task.sent-back":
      return l10n.t("Sent back: {0}", event.summary);
    case "task.hinted":
      return l10n.t("Your hint: {0}", event.text);
    case "waiting":
      return wordWait(event.wait);
    case "task.landed":
      return l10n.t("Landed as {0}.", event.commit.slice(0, 7));
    case "task.blocked":
      return l10n.t("Blocked: {0}", event.reason);
    case "task.skipped":
      return l10n.t("Skipped.");
    case "task.set-aside":
      return event.carried
        ? l10n.t("Its work is carried into the next task.")
        : l10n.t("Set aside. Its work is kept.");
    default:
      return undefined;
  }
}

export function mark(ok: boolean): string {
  return ok ? "✓" : "✗";
}

function indented(text: string): string {
  return text.trim() ? `\n${text.trim().replaceAll(/^/gm, "    ")}` : "";
}
