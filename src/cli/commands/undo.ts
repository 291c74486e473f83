import { undoTask } from "../../app/undo.ts";
import type { Task } from "../../plan/plan.ts";
import type { Invocation } from "../invocation.ts";
import { rowLines } from "../terminal/layout.ts";
import { whichPlan } from "../which-plan.ts";

export async function perform(invocation: Invocation): Promise<number> {
  const { operand = "", cwd, output } = invocation;
  const { commit, tasks, dependents } = await undoTask(
    cwd,
    await whichPlan(invocation),
    operand,
    "a terminal",
  );
  const named = ({ id, title }: Task): string => `${id}: ${title}`;
  const rows = [
    { label: "Reverted", items: [`with the new commit ${commit.slice(0, 7)}`] },
    { label: "Reopened", items: tasks.map(named) },
    { label: "Built on it", items: dependents.map((task) => `${named(task)} (still done)`), warning: true },
  ];
  const ids = (some: Task[]): string[] => some.map(({ id }) => id);
  output.printResult({ commit, reopened: ids(tasks), dependents: ids(dependents) }, rowLines(rows));
  return 0;
}
