import { createHash } from "node:crypto";
import type { Problem, Task } from "./plan.ts";
import type { Written } from "./reading.ts";
import { slugOf } from "./titles.ts";

/** Makes a function that gives, in file order, the key of each task. */
export function keyMaker(all: readonly Written[]): (written: Written) => string {
  const titles = new Map<string, number>();
  for (const { title } of all) titles.set(title, (titles.get(title) ?? 0) + 1);
  const seen = new Map<string, number>();
  return ({ id, title, group }) => {
    if (id !== undefined) return id;
    // Equal titles are told apart by their group before their order, so that a move cannot swap their keys.
    const name = titles.get(title) === 1 ? title : `${group}\n${title}`;
    const turn = (seen.get(name) ?? 0) + 1;
    seen.set(name, turn);
    const hash = createHash("sha256").update(`${name}\n${turn}`).digest("hex");
    const slug = Array.from(slugOf(title.slice(0, 100)));
    return `${slug.slice(0, 24).join("")}-${hash.slice(0, 8)}`;
  };
}

export function duplicatesIn(tasks: readonly Task[]): Problem[] {
  const firsts = new Map(tasks.toReversed().map((task) => [task.key.toLowerCase(), task]));
  return tasks.flatMap((task): Problem[] => {
    const first = firsts.get(task.key.toLowerCase());
    const message = `${task.id} is also the id of the task on line ${first?.line}. Give each task its own id.`;
    return first === task ? [] : [{ severity: "error", line: task.line, message }];
  });
}
