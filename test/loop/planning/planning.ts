import { startPlanning } from "../../../src/app/runs.ts";
import { settingsFrom } from "../../../src/app/settings.ts";
import type { RunEvent } from "../../../src/loop/run/events.ts";
import type { DraftTask } from "../../../src/plan/draft.ts";
import type { Extras } from "../../support/project.ts";
import { call, type Said, type Script } from "../../support/script.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";

export function task(id: string, more: Partial<DraftTask> = {}): DraftTask {
  return {
    id,
    title: `Build ${id.toLowerCase()}`,
    description: "Build it.",
    criteria: ["It answers"],
    ...more,
  };
}

export const submit = (tasks: DraftTask[], more = {}) =>
  call("submit_plan", { title: "", overview: "", tasks, ...more });

/** Runs the Planner, or another flow that takes one text. A list of replies is given in turn. */
export async function plan(
  cwd: string,
  text: string,
  script: Script | Said[],
  extras: Extras = {},
  start = startPlanning,
) {
  const backend = scriptedBackend(Array.isArray(script) ? ({ step }) => script[step] ?? "" : script);
  const events: RunEvent[] = [];
  const host = { ...extras, backend, onEvent: (event: RunEvent) => events.push(event) };
  const outcome = await start(settingsFrom({ ...extras, cwd }, "plan"), host, text, extras.plan).finished;
  return { ...outcome, events, requests: backend.requests };
}
