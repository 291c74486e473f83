import type { Row } from "../../app/wording/summaries.ts";
import type { TaskState } from "../../loop/run/state.ts";
import { type Line, prose, type Span, styled } from "./output.ts";

export const MARKS: Record<TaskState, Span> = {
  pending: styled("dim", "·"),
  running: styled("cyan", "›"),
  checking: styled("cyan", "›"),
  reviewing: styled("cyan", "›"),
  landing: styled("cyan", "›"),
  done: styled("green", "✓"),
  blocked: styled("red", "✗"),
  skipped: styled("dim", "-"),
};

export function indented(text: string): string {
  return text.trimEnd().replaceAll(/^(?=.)/gm, "    ");
}

/** Labels in a column, each with its items beside it. */
export function rowLines(rows: readonly Row[]): Line[] {
  const width = Math.max(...rows.map(({ label }) => label.length)) + 2;
  return rows.flatMap(({ label, items, warning }) =>
    items.map((item, index) =>
      prose([styled(warning ? "yellow" : "dim", (index === 0 ? label : "").padEnd(width))], item.trim()),
    ),
  );
}
