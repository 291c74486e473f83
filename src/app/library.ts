import { closest } from "fastest-levenshtein";
import type { Backend } from "../agent/backend.ts";
import { PROVIDER_OPTIONS, type ProviderOptions } from "../copilot/provider.ts";
import type { RunEvent } from "../loop/run/events.ts";
import type { Outcome } from "../loop/run/outcome.ts";
import type { Ask } from "../loop/run/questions.ts";
import type { Host } from "../loop/run/run.ts";
import type { Settings } from "../loop/run/settings.ts";
import { UserError } from "../user-error.ts";
import { DRY_RUN, type DryRun, dryRunOfPlan, dryRunOfPrompt } from "./dry-run.ts";
import { backendFor, type ModelSource, modelSourceFrom } from "./model-source.ts";
import { finishedEvent, outcomeOfError, outcomeWithoutRun } from "./no-run.ts";
import { OPTIONS, type Use } from "./options.ts";
import { type RunHandle, startPlan, startPlanning, startPrompt } from "./runs.ts";
import { type Options, settingsFrom } from "./settings.ts";

/** The CLI's options in camel case, and what only a program can give. */
export interface RunOptions extends Options, ProviderOptions {
  /** Left out, one is made from the provider options and the environment, as in the CLI, and closed at the end. */
  backend?: Backend | undefined;
  /** Another name for `cwd`. */
  workingDir?: string | undefined;
  signal?: AbortSignal | undefined;
  /** The last event is always `run.finished`. */
  onEvent?: ((event: RunEvent) => void) | undefined;
  /** Answers questions and approvals. Left out, each gets its safe answer. */
  ask?: Ask | undefined;
}

export interface RunPlanOptions extends RunOptions {
  /** The plan's path. Default: PRD.md, else the only plan in the usual places. */
  plan?: string | undefined;
  dryRun?: boolean | undefined;
}

export interface RunPromptOptions extends RunOptions {
  /** Text, or the path of a .md or .txt file. */
  prompt: string;
  dryRun?: boolean | undefined;
}

export interface PlanFeatureOptions extends RunOptions {
  /** Text, or the path of a .md or .txt file. */
  goal: string;
  /** Where to write the plan. Default: PRD.md. */
  plan?: string | undefined;
}

/** Runs or resumes a plan. Like the other two, it never rejects: bad input is an outcome too. */
export function runPlan(options: RunPlanOptions = {}): Promise<Outcome & { dryRun?: DryRun }> {
  return perform(options, "start", {
    start: (settings, host) => startPlan(settings, host, options.plan),
    dryRun: (settings, source) => dryRunOfPlan(settings, source, options.plan),
  });
}

/** The classic loop: one prompt, repeated in place until the model gives the promise. */
export function runPrompt(options: RunPromptOptions): Promise<Outcome & { dryRun?: DryRun }> {
  return perform(options, "run", {
    start: (settings, host) => startPrompt(settings, host, options.prompt ?? ""),
    dryRun: (settings, source) => dryRunOfPrompt(settings, source, options.prompt ?? ""),
  });
}

/** Has the Planner write a plan and its PROGRESS.md. */
export function planFeature(options: PlanFeatureOptions): Promise<Outcome> {
  return perform(options, "plan", {
    start: (settings, host) => startPlanning(settings, host, options.goal ?? "", options.plan),
    dryRun: () => Promise.reject(new UserError("planFeature has no dry run. Leave dryRun out.")),
  });
}

interface RunKind {
  start(settings: Settings, host: Host): RunHandle;
  dryRun(settings: Settings, source: ModelSource): Promise<DryRun>;
}

const TEXT_OPTIONS = ["cwd", "workingDir", "plan", "prompt", "goal", ...PROVIDER_OPTIONS];
/** Taken so that a CLI's options can be passed on whole. A library prints nothing. */
const IGNORED_OPTIONS = ["json", "logLevel"];
const KNOWN_OPTIONS = [
  ...Object.keys(OPTIONS),
  ...TEXT_OPTIONS,
  ...IGNORED_OPTIONS,
  "backend",
  "signal",
  "onEvent",
  "ask",
  "dryRun",
];

async function perform(
  options: RunPlanOptions,
  use: Use,
  kind: RunKind,
): Promise<Outcome & { dryRun?: DryRun }> {
  try {
    requireKnown(options);
    const { backend: given, signal, onEvent, ask, cwd = options.workingDir } = options;
    const settings = settingsFrom({ ...options, cwd }, use, (name) => name);
    const source = given
      ? { provider: undefined, model: given.model }
      : modelSourceFrom(options, process.env);
    if (options.dryRun) {
      const dryRun = {
        ...(await kind.dryRun(settings, source)),
        ...(given && { provider: "The given back end" }),
      };
      return withFinishedEvent(options, { ...outcomeWithoutRun(DRY_RUN), dryRun });
    }

    const backend = given ?? backendFor(source);
    const outcome = await kind.start(settings, { backend, signal, onEvent, ask }).finished;
    if (!given) await backend.close();
    return outcome;
  } catch (error) {
    return withFinishedEvent(options, outcomeOfError(error));
  }
}

function requireKnown(options: RunOptions): void {
  if (typeof options !== "object" || options === null) throw new UserError("Give the options as one object.");
  for (const [name, value] of Object.entries(options)) {
    if (!KNOWN_OPTIONS.includes(name))
      throw new UserError(`There is no option ${name}. Did you mean ${closest(name, KNOWN_OPTIONS)}?`);
    if (TEXT_OPTIONS.includes(name) && value !== undefined && typeof value !== "string")
      throw new UserError(`${name} must be a string.`);
  }
}

function withFinishedEvent<T extends Outcome>(options: RunOptions, outcome: T): T {
  try {
    options.onEvent?.(finishedEvent(outcome));
  } catch {
    // As at the end of a run, nothing is left for a listener's error to stop.
  }
  return outcome;
}
