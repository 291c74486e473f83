import type { DraftTask } from "./draft.ts";
import type { Task } from "./plan.ts";

/** What happens to one task of a plan, and next to it. */
export interface Change {
  task: Task;
  index: number;
  before: DraftTask[];
  after: DraftTask[];
  becomes?: DraftTask | undefined;
  /** New dependencies, for a task that otherwise stays as it is. */
  dependsOn?: string[];
  removed?: boolean;
}

/** What each format's editor is asked to write. A part that is absent stays as it is. */
export interface Revision {
  /** One for each task, in file order. */
  changes: Change[];
  title?: string | undefined;
  overview?: string | undefined;
  setup?: string[] | undefined;
  checks?: string[] | undefined;
}
