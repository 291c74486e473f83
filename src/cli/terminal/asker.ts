import pLimit from "p-limit";
import { planAt, planIfAny } from "../../app/find-plans.ts";
import { changedFiles, landedChange } from "../../app/history/commits.ts";
import { wordQuestion } from "../../app/wording/questions.ts";
import type { Ask, Question } from "../../loop/run/questions.ts";
import { isUnderWay, type RunState } from "../../loop/run/state.ts";
import { type Change, diffOf, type FileChange } from "../../repo/change.ts";
import { findRepo } from "../../repo/repo.ts";
import { type Line, prose, styled } from "./output.ts";
import { prompt } from "./prompt.ts";
import type { Terminal } from "./views.ts";

const MAX_DIFF_LINES = 400;

/** Puts a run's questions to the user, one at a time. */
export function asker(cwd: string, { output, screen, state }: Terminal): Ask {
  const idOf = (key: string): string => state().tasks.get(key)?.id ?? key;
  const inTurn = pLimit(1);
  return async (question, signal) => {
    // A run left overnight must end, and its summary says how to go on.
    if (question.kind === "blocked") return undefined;
    const worded = wordQuestion(question, idOf);
    if (question.kind === "landing") worded.detail = await patchOf(cwd, question.change);
    if (question.kind === "checkpoint") worded.detail = await landedPatchOf(cwd, question.task, state());
    if (question.kind === "command") worded.freeText = "Refuse with a Reason";
    return inTurn(() => {
      if (signal.aborted) return undefined;
      screen.print(otherTasksNote(question, state()));
      return screen.whilePrompting(() => prompt(output, worded, signal));
    });
  };
}

/** A prompt holds back all other output, which would look as if the run had stopped. */
function otherTasksNote(question: Question, { tasks }: RunState): Line[] {
  const asking = "task" in question ? question.task : undefined;
  const others = [...tasks.values()].filter(({ key, state }) => key !== asking && isUnderWay(state));
  const ids = others.map(({ id }) => id).join(", ");
  return ids
    ? [prose([], styled("dim", `Other tasks go on, and are shown again after your answer: ${ids}`))]
    : [];
}

/** What is to be approved may have landed in an earlier run, so it is looked for on the branch. */
async function landedPatchOf(cwd: string, key: string, { planPath }: RunState): Promise<string | undefined> {
  if (!planPath) return undefined;
  const location = planAt(cwd, planPath);
  // A plan that can no longer be read must not cost the user the question.
  const plan = planIfAny(location);
  const task = plan?.tasks.find((each) => each.key === key);
  const change = plan && task && (await landedChange(cwd, location, plan, task));
  return change && shortened(await changedFiles(cwd, location, change), change);
}

async function patchOf(cwd: string, change: Change): Promise<string> {
  const repo = await findRepo(cwd);
  return shortened(repo ? await diffOf(repo, change) : [], change);
}

function shortened(files: readonly FileChange[], change: Change): string {
  const lines = files.flatMap(({ path, status, patch }) => [`${path} (${status})`, ...patch.split("\n")]);
  if (lines.length <= MAX_DIFF_LINES) return lines.join("\n");
  const whole = `git diff ${change.base.slice(0, 12)} ${change.commit.slice(0, 12)}`;
  return [...lines.slice(0, MAX_DIFF_LINES), `… ${lines.length - MAX_DIFF_LINES} more lines: ${whole}`].join(
    "\n",
  );
}
