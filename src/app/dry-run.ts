import prettyMs from "pretty-ms";
import { loadRoles, type Role } from "../agent/roles.ts";
import { pickProviderModel } from "../copilot/models.ts";
import { describeProvider } from "../copilot/provider.ts";
import { Standing } from "../loop/gates/standing.ts";
import { isClosed } from "../loop/live-plan.ts";
import { setupCommands } from "../loop/project/setup.ts";
import { infer } from "../loop/project/toolchains.ts";
import { wantedModels } from "../loop/run/models.ts";
import type { End } from "../loop/run/outcome.ts";
import type { Settings } from "../loop/run/settings.ts";
import { wantedKeys } from "../loop/scope.ts";
import type { Plan, Task } from "../plan/plan.ts";
import { describeProblem, requireSound } from "../plan/problems.ts";
import { findRepo } from "../repo/repo.ts";
import { mask } from "../shell/secrets.ts";
import { choosePlan, readPlan } from "./find-plans.ts";
import type { ModelSource } from "./model-source.ts";
import { OPTIONS, type Use } from "./options.ts";
import { promptOf, systemPromptOf } from "./prompt-text.ts";

export const DRY_RUN: End = { outcome: "complete", reason: "A dry run: nothing was sent, run or written." };

/** What a run would do, found with no request and no write. Keys are masked. */
export interface DryRun {
  cwd: string;
  provider: string;
  models: { role: string; model: string }[];
  /** The options that are in force, as they could be typed. */
  settings: Record<string, string>;
  prompt?: string;
  systemPrompt?: string | undefined;
  plan?: string;
  /** `runs`: it is open, and was asked for. `after`: the ids that it waits for, stated or by order. */
  tasks: (Pick<Task, "id" | "title" | "status" | "size" | "model" | "criteria" | "checks" | "manual"> & {
    runs: boolean;
    after: string[];
  })[];
  setup: string[];
  checks: string[];
  doubts: string[];
}

export async function dryRunOfPlan(settings: Settings, source: ModelSource, named?: string): Promise<DryRun> {
  const { cwd } = settings;
  const plan = requireSound(readPlan(await choosePlan(cwd, named)));
  const place = { cwd, root: (await findRepo(cwd))?.root ?? cwd };
  const { executor, reviewers } = await loadRoles([cwd, place.root]);
  return {
    ...sharedPart(settings, source, "start", [executor, ...reviewers]),
    plan: plan.name,
    tasks: tasksOf(plan, wantedKeys(plan, settings)),
    setup: setupCommands(plan, place),
    checks: new Standing(settings.check).checks(plan, infer(place)?.checks).map(mask),
    doubts: plan.problems.map((problem) => describeProblem(plan.name, problem)),
  };
}

export async function dryRunOfPrompt(
  settings: Settings,
  source: ModelSource,
  given: string,
): Promise<DryRun> {
  const systemPrompt = await systemPromptOf(settings);
  return {
    ...sharedPart(settings, source, "run", [{ name: "Ralph", kind: "executor", models: [] }]),
    prompt: mask(await promptOf(settings, given)),
    systemPrompt: systemPrompt && mask(systemPrompt),
    tasks: [],
    setup: [],
    checks: settings.check.map(mask),
    doubts: [],
  };
}

function sharedPart(
  settings: Settings,
  { provider, model }: ModelSource,
  use: Use,
  roles: Pick<Role, "name" | "kind" | "models">[],
): Pick<DryRun, "cwd" | "provider" | "models" | "settings"> {
  const models = roles.map((role) => {
    const wanted = wantedModels(settings, role, model);
    // Only GitHub Copilot itself can say which of several it offers.
    return {
      role: role.name,
      model: provider || wanted.length === 0 ? pickProviderModel(wanted) : wanted.join(", else "),
    };
  });
  return {
    cwd: settings.cwd,
    provider: describeProvider(provider),
    models,
    settings: settingsInForce(settings, use),
  };
}

function settingsInForce(settings: Settings, use: Use): DryRun["settings"] {
  const entries = (Object.keys(OPTIONS) as (keyof typeof OPTIONS)[]).flatMap((name) => {
    const [option, value] = [OPTIONS[name], settings[name]];
    const isOff = option.kind === "switch" && !option.default && !value;
    const text = option.kind === "duration" && value ? prettyMs(Number(value)) : [value].flat().join(", ");
    return option.uses.includes(use) && text && !isOff ? [[name, mask(text)] as const] : [];
  });
  return Object.fromEntries(entries);
}

function tasksOf({ tasks }: Plan, wanted: ReadonlySet<string> | undefined): DryRun["tasks"] {
  const ids = new Map(tasks.map(({ key, id }) => [key, id]));
  return tasks.map(({ key, id, title, status, size, model, criteria, checks, manual, waitsFor }) => ({
    id,
    title,
    status,
    runs: !isClosed({ status }) && (wanted?.has(key) ?? true),
    after: waitsFor.map((each) => ids.get(each) ?? each),
    size,
    model,
    criteria,
    checks,
    manual,
  }));
}
