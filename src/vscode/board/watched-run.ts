import type { ToolRun } from "../../app/tool-run.ts";
import type { Project } from "./project.ts";

/** A run that this window shows and steers. */
export interface WatchedRun extends ToolRun {
  readonly project: Project;
  /** The face that it runs in, when that is not this window. */
  readonly elsewhere?: string | undefined;
  /** Set while a chat speaks for a Planner, which then needs no notifications. */
  inChat?: boolean | undefined;
}

/** Whether it holds the repository, which only one run can. */
export function isLoop({ kind }: WatchedRun): boolean {
  return kind === "start" || kind === "review";
}
