// A row of the Progress view, as plain data.
import type { TaskState } from "../../loop/run/state.ts";
import type { Target } from "../board/choose.ts";

export type Icon = readonly [codicon: string, color?: string];
/** Its texts are raw. The view makes them inert. */
export interface Content {
  label: string;
  description?: string | undefined;
  tooltip?: string | undefined;
  icon: Icon;
  /** Decides which commands its menu offers. */
  context?: string | undefined;
  /** What a click does to `target`. */
  command?: string | undefined;
  target: Target;
  expanded?: boolean | undefined;
}

export interface Row {
  id: string;
  content: Content;
  children: Row[];
}

export const NEEDS_YOU: Icon = ["bell-dot", "list.warningForeground"];
export const WAITING: Icon = ["watch", "list.warningForeground"];
export const ICONS: Record<TaskState, Icon> = {
  pending: ["circle-large-outline"],
  running: ["loading~spin", "charts.blue"],
  checking: ["beaker", "charts.blue"],
  reviewing: ["eye", "charts.purple"],
  landing: ["git-commit", "charts.blue"],
  done: ["pass-filled", "testing.iconPassed"],
  blocked: ["error", "testing.iconFailed"],
  skipped: ["debug-step-over", "disabledForeground"],
};

export function leaf(id: string, content: Content): Row {
  return { id, content, children: [] };
}
