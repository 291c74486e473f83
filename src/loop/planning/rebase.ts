import { isDeepStrictEqual } from "node:util";
import type { Submission } from "../../agent/tools/submit-plan.ts";
import type { DraftTask } from "../../plan/draft.ts";
import { indexById } from "../../plan/ids.ts";
import type { Plan, Task } from "../../plan/plan.ts";
import { UserError } from "../../user-error.ts";

/**
 * A revision of the plan that the Planner saw, as one of the plan as it is now. What the user has changed in
 * between stays theirs, and `overruled` names the parts where that went against the Planner.
 */
export function rebased(
  submission: Submission,
  seen: Plan,
  now: Plan,
): { draft: Submission; overruled: string[] } {
  const [seenTask, taskNow] = [indexById(seen.tasks), indexById(now.tasks)];
  const byKey = new Map(now.tasks.map((task) => [task.key, task]));
  const overruled: string[] = [];
  const isUntouched = (name: string, before: unknown, after: unknown): boolean => {
    const isSame = isDeepStrictEqual(before, after);
    if (!isSame) overruled.push(name);
    return isSame;
  };
  const isTaskUntouched = ({ id, key, text }: Task): boolean => isUntouched(id, text, byKey.get(key)?.text);
  // In a plan without ids, a task's id is its position, which an insertion moves.
  const idNow = (id: string): string => byKey.get(seenTask(id)?.key ?? "")?.id ?? id;

  const tasks = submission.tasks.flatMap((drafted): DraftTask[] => {
    const old = seenTask(drafted.id);
    if (!old && taskNow(drafted.id)) throw new UserError(`${drafted.id} has just been taken. Use a new id.`);
    if (!old || (!isPlaceholder(drafted) && isTaskUntouched(old)))
      return [{ ...drafted, id: idNow(drafted.id), depends_on: drafted.depends_on?.map(idNow) }];
    const current = byKey.get(old.key);
    return current ? [asItIs(current)] : [];
  });
  const remove = (submission.remove ?? []).flatMap((id) => seenTask(id) ?? []).filter(isTaskUntouched);
  const { title, overview, setup, checks } = submission;
  const draft = {
    title: title && isUntouched("the title", seen.title, now.title) ? title : "",
    overview: overview && isUntouched("the overview", seen.context, now.context) ? overview : "",
    setup: setup?.length && isUntouched("Setup", seen.setup, now.setup) ? setup : [],
    checks: checks?.length && isUntouched("Checks", seen.checks, now.checks) ? checks : [],
    tasks,
    remove: remove.map(({ id }) => idNow(id)),
  };
  return { draft, overruled };
}

/** Listed only to say where a new task goes. */
function isPlaceholder({ title, description, criteria }: DraftTask): boolean {
  return title === "" && description === "" && criteria.length === 0;
}

function asItIs({ id, title, description, criteria }: Task): DraftTask {
  return { id, title, description, criteria };
}
