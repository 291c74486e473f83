import { planOf } from "../plan/parse.ts";
import type { Plan, PlanFiles, Task } from "../plan/plan.ts";
import { describeProblem, requireSound } from "../plan/problems.ts";
import { pause } from "../shell/pause.ts";
import type { PlannedTask } from "./run/events.ts";
import type { Run } from "./run/run.ts";
import { closes, isUnderWay } from "./run/state.ts";

const POLL_MS = 500;

export function isClosed({ status }: Pick<Task, "status">): boolean {
  return closes(status);
}

export function plannedTasks({ tasks }: Plan): PlannedTask[] {
  return tasks.map(({ key, id, title, status, blocker }) => ({ key, id, title, status, blocker }));
}

/** The plan as it is right now. A person may edit it at any time. */
export class LivePlan {
  readonly #run: Run;
  readonly #source: { read(): Promise<PlanFiles> };
  readonly #admit: (plan: Plan) => Promise<void>;
  #last: { files: PlanFiles; plan: Plan } | undefined;

  constructor(run: Run, source: { read(): Promise<PlanFiles> }, admit: (plan: Plan) => Promise<void>) {
    this.#run = run;
    this.#source = source;
    this.#admit = admit;
  }

  /** A plan that breaks during the run is probably being typed, so a person is given time to finish. */
  async read(): Promise<Plan> {
    const patient = this.#run.attended && this.#last !== undefined;
    let plan = await this.#parse();
    let told: string | undefined;
    for (let error = firstError(plan); error && patient; error = firstError(plan)) {
      if (error !== told) this.#run.emit({ type: "waiting", wait: { kind: "broken-plan", problem: error } });
      told = error;
      await pause(POLL_MS, this.#run.signal);
      this.#run.signal.throwIfAborted();
      plan = await this.#parse();
    }
    requireSound(plan);
    if (told || this.#isNews(plan)) this.#run.emit({ type: "plan.read", tasks: plannedTasks(plan) });
    await this.#admit(plan);
    return plan;
  }

  async #parse(): Promise<Plan> {
    const files = await this.#source.read();
    const last = this.#last;
    if (last?.files.plan === files.plan && last.files.progress === files.progress) return last.plan;
    this.#last = { files, plan: planOf(files) };
    return this.#last.plan;
  }

  #isNews({ tasks }: Plan): boolean {
    const known = [...this.#run.state.tasks.values()];
    const isKnown = ({ key, id, title, status }: Task, at: number): boolean => {
      const task = known[at];
      const alike = task?.key === key && task.id === id && task.title === title;
      return alike && (isUnderWay(task.state) || task.state === status);
    };
    return known.length !== tasks.length || !tasks.every(isKnown);
  }
}

function firstError({ name, problems }: Plan): string | undefined {
  const error = problems.find(({ severity }) => severity === "error");
  return error && describeProblem(name, error);
}
