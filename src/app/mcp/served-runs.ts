import pLimit from "p-limit";
import type { Backend } from "../../agent/backend.ts";
import type { Ask } from "../../loop/run/questions.ts";
import type { Host } from "../../loop/run/run.ts";
import { isWithin } from "../../shell/paths.ts";
import { UserError } from "../../user-error.ts";
import { choosePlan, findPlans, planAt } from "../find-plans.ts";
import { Follower } from "../follow.ts";
import type { ToolHost } from "../ralph-tools.ts";
import { type RunHandle, startPlan, startPlanning } from "../runs.ts";
import { type Options, settingsFrom } from "../settings.ts";
import { type PlanStatus, readStatus } from "../status.ts";
import { followedRun, ownRun, type ToolRun } from "../tool-run.ts";
import { workingFolder } from "../working-folder.ts";

interface OwnRun extends ToolRun {
  finished: Promise<unknown>;
}

/** The runs in one folder: those that a client has started here, and the one that another process may have. */
export class ServedRuns {
  readonly cwd: string;
  readonly #options: Options;
  readonly #newBackend: () => Backend;
  readonly #ask: Ask;
  readonly #follower: Follower;
  readonly #closed = new AbortController();
  readonly #inTurn = pLimit(1);
  #own: OwnRun[] = [];
  #elsewhere: ToolRun | undefined;

  /** `options` are the user's, from the server's command line. A caller can change none of them. */
  constructor(options: Options, newBackend: () => Backend, ask: Ask) {
    this.#options = options;
    this.cwd = workingFolder(options.cwd);
    this.#newBackend = newBackend;
    this.#ask = ask;
    this.#follower = new Follower(this.cwd);
  }

  /** The newest loop that was started here. */
  get latest(): ToolRun | undefined {
    return this.#own.findLast(({ kind }) => kind === "start");
  }

  owns(run: ToolRun): boolean {
    return this.#own.some((own) => own === run);
  }

  async plan({ goal, plan, revise, planner }: Parameters<ToolHost["plan"]>[0]): Promise<ToolRun> {
    const settings = settingsFrom({ ...this.#options, revise, planner }, "plan");
    this.#requireInside(plan);
    return this.#begin("plan", (host) => startPlanning(settings, host, goal, plan));
  }

  async start({ plan, task, until }: Parameters<ToolHost["start"]>[0]): Promise<ToolRun> {
    if (this.latest && !this.latest.state.outcome) {
      throw new UserError("The loop is running already. ralph_status tells how far it is.");
    }
    const settings = settingsFrom({ ...this.#options, task, until }, "start");
    this.#requireInside(plan);
    return this.#begin("start", (host) => startPlan(settings, host, plan));
  }

  async statuses(plan: string | undefined): Promise<PlanStatus[]> {
    this.#requireInside(plan);
    const plans = plan ? [await choosePlan(this.cwd, plan)] : findPlans(this.cwd);
    const started = this.#own.flatMap(({ state }) =>
      state.plan && !plan ? [planAt(this.cwd, state.plan)] : [],
    );
    const byPath = new Map([...plans, ...started].map((each) => [each.path, each]));
    const statuses = [...byPath.values()].map((each) => {
      const status = readStatus(this.cwd, each);
      // A plan that a run has named may be gone, or not yet written.
      return plans.some(({ path }) => path === each.path) ? status : status.catch(() => []);
    });
    return (await Promise.all(statuses)).flat();
  }

  /** Those under way. */
  async runs(): Promise<ToolRun[]> {
    const elsewhere = await this.#inTurn(() => this.#runElsewhere());
    return [...this.#own.filter(({ state }) => !state.outcome), ...(elsewhere ? [elsewhere] : [])];
  }

  /** Stops the runs that were started here. Their work is kept. */
  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.all(this.#own.map(({ finished }) => finished));
  }

  #begin(kind: ToolRun["kind"], start: (host: Host) => RunHandle): ToolRun {
    const backend = this.#newBackend();
    const handle = start({ backend, face: "an MCP client", signal: this.#closed.signal, ask: this.#ask });
    const run: OwnRun = {
      ...ownRun(kind, handle),
      finished: handle.finished.then(() => backend.close()).catch(() => {}),
    };
    this.#own = [...this.#own.filter((old) => old.kind !== kind || !old.state.outcome), run];
    return run;
  }

  async #runElsewhere(): Promise<ToolRun | undefined> {
    const seen = await this.#follower.look();
    const id = seen?.phase === "running" ? seen.state.runId : undefined;
    if (!seen || !id || this.#own.some(({ state }) => state.runId === id)) return undefined;
    if (this.#elsewhere?.state !== seen.state) this.#elsewhere = followedRun(this.cwd, seen.state);
    return this.#elsewhere;
  }

  #requireInside(plan: string | undefined): void {
    if (plan === undefined || isWithin(planAt(this.cwd, plan).path, this.cwd)) return;
    throw new UserError(`${plan} is outside ${this.cwd}, the folder that this server was started for.`);
  }
}
