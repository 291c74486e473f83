// A small project with a real check, a plan for it, and a way to run that plan on a scripted model.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { startPlan } from "../../src/app/runs.ts";
import { type Options, settingsFrom } from "../../src/app/settings.ts";
import type { RunEvent } from "../../src/loop/run/events.ts";
import type { Ask, Question } from "../../src/loop/run/questions.ts";
import type { Host } from "../../src/loop/run/run.ts";
import { planOf } from "../../src/plan/parse.ts";
import { type Files, git, read, repoWith, write } from "./folders.ts";
import { type Call, finish, type Script, type Seen, withLenientReviewer, writeFile } from "./script.ts";
import { scriptedBackend } from "./scripted-backend.ts";

export interface TaskSpec {
  id: string;
  title?: string;
  description?: string;
  /** Left out, the task waits for all before it. */
  after?: string[];
  verify?: string[];
  criteria?: string[];
  fields?: string;
}

const block = (commands: string[]) => `\`\`\`sh\n${commands.join("\n")}\n\`\`\``;

export function planText(
  tasks: (string | TaskSpec)[],
  { checks = ["sh check.sh"], setup = [] as string[] } = {},
) {
  const parts = ["# Feature: Sample", "## Overview", "A sample."];
  if (setup.length > 0) parts.push("## Setup", block(setup));
  if (checks.length > 0) parts.push("## Checks", block(checks));
  parts.push("## Tasks");
  for (const task of tasks.map((each): TaskSpec => (typeof each === "string" ? { id: each } : each))) {
    parts.push(`### ${task.id}: ${task.title ?? `Write part ${task.id.toLowerCase()}`}`);
    if (task.after) parts.push(`**Depends on**: ${task.after.join(", ") || "none"}`);
    if (task.fields) parts.push(task.fields);
    parts.push(task.description ?? "Write it.", "**Acceptance Criteria**:");
    parts.push((task.criteria ?? ["It is there"]).map((criterion) => `- [ ] ${criterion}`).join("\n"));
    if (task.verify) parts.push("**Verification**:", block(task.verify));
  }
  return `${parts.join("\n\n")}\n`;
}

/** A repository whose check fails when any `.txt` file says "broken". */
export function projectWith(tasks: (string | TaskSpec)[], files: Files = {}) {
  return repoWith({
    "check.sh": "! grep -H broken ./*.txt\n",
    "app.txt": "fine\n",
    ".gitignore": ".env\n",
    "PRD.md": planText(tasks),
    ...files,
  });
}

/** Each task writes a file named after itself, and passes its review. */
export const diligent: Script = withLenientReviewer(({ task }) => [
  writeFile(`${task}.txt`, `${task}\n`),
  finish(),
]);

export type Extras = Options & Omit<Host, "backend"> & { plan?: string; maxInputTokens?: number };

/** Starts a run without the sandbox, unless the options ask for it, so that it is the same on every machine. */
export function begin(cwd: string, script: Script, extras: Extras = {}, start = startPlan) {
  const backend = scriptedBackend(script, extras);
  const events: RunEvent[] = [];
  const onEvent = (event: RunEvent) => {
    events.push(event);
    extras.onEvent?.(event);
  };
  const handle = start(
    settingsFrom({ sandbox: false, ...extras, cwd }, "start"),
    { ...extras, backend, onEvent },
    extras.plan,
  );
  return { ...handle, events, requests: backend.requests };
}

export async function run(cwd: string, script: Script, extras: Extras = {}) {
  const { finished, events, requests } = begin(cwd, script, extras);
  return { ...(await finished), events, requests };
}

/** The ids in the branch's task commits, oldest first, one string a commit. */
export function landed(cwd: string, branch = "HEAD") {
  const log = git(
    cwd,
    "log",
    "--reverse",
    "--format=%(trailers:key=Ralph-Task,valueonly,separator=%x2B)",
    branch,
  );
  return log.split("\n").filter(Boolean);
}

export function statuses(cwd: string) {
  const progress = existsSync(join(cwd, "PROGRESS.md")) ? read(cwd, "PROGRESS.md") : undefined;
  const { tasks } = planOf({ name: "PRD.md", plan: read(cwd, "PRD.md"), progress });
  return Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
}

/** The Executor makes these calls and reports done, and the Reviewer passes whatever it is shown. */
export const doing = (...calls: Call[]): Script => withLenientReviewer(() => [...calls, finish()]);

/** Each Executor conversation takes the next list of calls, and the last list again when they run out. */
export function inTurn(...replies: Call[][]): Script {
  let count = 0;
  return withLenientReviewer(() => replies[Math.min(count++, replies.length - 1)] ?? []);
}

/** Like `script`, but the user does this once, while the first Executor is at work. */
export function meanwhile(act: () => unknown, script = diligent): Script {
  let acted: unknown;
  return async (seen) => {
    acted ??= Promise.resolve(act());
    await acted;
    return script(seen);
  };
}

/** The brief of each conversation in this role, in order. */
export function briefs({ requests }: { requests: Seen[] }, role = "executor") {
  return requests.filter((seen) => seen.role === role && seen.step === 0).map(({ brief }) => brief);
}

export function eventsOf<Type extends RunEvent["type"]>({ events }: { events: RunEvent[] }, type: Type) {
  return events.filter((event): event is Extract<RunEvent, { type: Type }> => event.type === type);
}

/** A person who gives these answers to each kind of question, in order, and then no more. */
export function person(answers: { [Kind in Question["kind"]]?: string[] } = {}) {
  const asked: Question[] = [];
  const ask: Ask = async (question) => {
    if (question.kind !== "command-policy" || answers[question.kind]) asked.push(question);
    return answers[question.kind]?.shift();
  };
  return { ask, asked };
}

export function commitAll(cwd: string, files: Files, message = "By hand") {
  write(cwd, files);
  git(cwd, "add", "--", ...Object.keys(files));
  git(cwd, "commit", "--quiet", "--message", message);
}
