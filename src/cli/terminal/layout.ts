import type { Row } from "../../app/wording/summaries.ts";
import type { TaskState } from "../../loop/run/state.ts";
import { plainText } from "../../shell/plain-text.ts";
import { type Line, prose, type Span, toned } from "./output.ts";

export const MARKS: Record<TaskState, Span> = {
  pending: toned("dim", "·"),
  running: toned("cyan", "›"),
  checking: toned("cyan", "›"),
  reviewing: toned("cyan", "›"),
  landing: toned("cyan", "›"),
  done: toned("green", "✓"),
  blocked: toned("red", "✗"),
  skipped: toned("dim", "-"),
};

export function oneLine(text: string): string {
  return plainText(text).replaceAll(/\s+/g, " ").trim();
}

export function indented(text: string): string {
  return text.trimEnd().replaceAll(/^(?=.)/gm, "    ");
}

/** Labels in a column, each with its items beside it. */
export function rowLines(rows: readonly Row[]): Line[] {
  const width = Math.max(...rows.map(({ label }) => label.length)) + 2;
  return rows.flatMap(({ label, items, warning }) =>
    items.map((item, index) =>
      prose([toned(warning ? "yellow" : "dim", (index === 0 ? label : "").padEnd(width))], item.trim()),
    ),
  );
}
