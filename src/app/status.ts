import { join } from "node:path";
import type { AskedQuestion } from "../loop/run/questions.ts";
import { closes, isUnderWay, type RunState, type TaskActivity, type TaskState } from "../loop/run/state.ts";
import type { Plan, Task } from "../plan/plan.ts";
import { exists } from "../repo/disk.ts";
import { findStateDir } from "../repo/state-dir.ts";
import { type PlanLocation, readPlan } from "./find-plans.ts";

export interface TaskStatus {
  task: Task;
  state: TaskState;
  /** What the run knows of it. */
  activity: TaskActivity | undefined;
  /** What it waits for a person to answer. */
  question: AskedQuestion | undefined;
  /** It is done, and the tasks after it may not start until a person approves it. */
  awaitsApproval: boolean;
}

/** A plan's files and its run, as one picture. */
export interface PlanStatus {
  plan: Plan;
  /** The run, while it is under way. */
  run: RunState | undefined;
  tasks: TaskStatus[];
  /** Done or skipped. */
  closed: number;
}

/** The files say what is closed or blocked, and the run says what is under way. */
export function statusOf(plan: Plan, run?: RunState, unapproved: readonly Task[] = []): PlanStatus {
  const live = run?.outcome ? undefined : run;
  const questions = [...(live?.questions.values() ?? [])];
  const tasks = plan.tasks.map((task): TaskStatus => {
    const activity = run?.tasks.get(task.key);
    const isOpen = !closes(task.status);
    const state = live && activity && isOpen && isUnderWay(activity.state) ? activity.state : task.status;
    return {
      task,
      state,
      activity,
      question: questions.find((each) => "task" in each && each.task === task.key),
      awaitsApproval: unapproved.includes(task),
    };
  });
  return {
    plan,
    run: live,
    tasks,
    closed: tasks.filter(({ state }) => closes(state)).length,
  };
}

/** Needs no git, model or network, and writes nothing. The plan may have problems. */
export async function readStatus(cwd: string, location: PlanLocation): Promise<PlanStatus> {
  const plan = readPlan(location);
  const run = await liveRun(cwd, location.path);
  return statusOf(plan, run, await unapprovedIn(cwd, plan));
}

/** What `status --json` prints. */
export function statusJson({ plan, run, tasks }: PlanStatus): object {
  return {
    plan: plan.name,
    running: run !== undefined,
    tasks: tasks.map(
      ({ task: { id, title, dependsOn, criteria, checks, manual, blocker }, state, awaitsApproval }) => ({
        id,
        title,
        state,
        dependsOn,
        criteria,
        checks,
        manual,
        ...(state === "blocked" && { blocker }),
        ...(awaitsApproval && { awaitsApproval }),
      }),
    ),
    ...(plan.problems.length > 0 && { problems: plan.problems }),
  };
}

async function unapprovedIn(cwd: string, plan: Plan): Promise<Task[]> {
  if (!plan.tasks.some(({ needsApproval }) => needsApproval)) return [];
  const { Decisions } = await import("../loop/run/decisions.ts");
  const { awaitingApproval } = await import("../loop/scope.ts");
  return awaitingApproval(plan, Decisions.load(await findStateDir(cwd)).made.approved);
}

async function liveRun(cwd: string, planPath: string): Promise<RunState | undefined> {
  const stateDir = await findStateDir(cwd);
  // Reading a lock loads the schema library, which would slow every `status` between runs.
  if (!stateDir || !exists(join(stateDir, "lock"))) return undefined;
  const { lockHolder } = await import("../repo/lock.ts");
  if ((await lockHolder(stateDir))?.plan !== planPath) return undefined;
  const { Follower } = await import("./follow.ts");
  return (await new Follower(cwd).look())?.state;
}
