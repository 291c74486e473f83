import { DRY_RUN, type DryRun } from "../app/dry-run.ts";
import { finishedEvent, outcomeWithoutRun } from "../app/no-run.ts";
import { flagOf } from "../app/options.ts";
import { oneLine } from "../shell/plain-text.ts";
import { rowLines } from "./terminal/layout.ts";
import { type Output, styled } from "./terminal/output.ts";

export function showDryRun(output: Output, dryRun: DryRun): number {
  const outcome = outcomeWithoutRun(DRY_RUN);
  if (output.json) {
    output.printJson({ ...finishedEvent(outcome), dryRun });
    return outcome.exitCode;
  }
  const { cwd, provider, models, settings, prompt, systemPrompt, plan, tasks, setup, checks, doubts } =
    dryRun;
  const given = (text: string | undefined): string[] => (text === undefined ? [] : [text]);
  const rows = [
    { label: "Folder", items: [cwd] },
    { label: "Provider", items: [provider] },
    { label: "Models", items: models.map(({ role, model }) => `${role}: ${model}`) },
    { label: "Settings", items: Object.entries(settings).map(([name, value]) => `${flagOf(name)} ${value}`) },
    { label: "Prompt", items: given(prompt) },
    { label: "System prompt", items: given(systemPrompt) },
    { label: "Plan", items: given(plan) },
    { label: "Setup", items: setup },
    { label: "Checks", items: checks.length > 0 ? checks : ["None."], warning: checks.length === 0 },
    { label: "Tasks", items: tasks.map(describeTask) },
    { label: "Unsure", items: doubts, warning: true },
  ];
  output.print([
    ...rowLines(rows.filter(({ items }) => items.length > 0)),
    "",
    [styled("green", outcome.reason)],
  ]);
  return outcome.exitCode;
}

function describeTask({
  id,
  title,
  status,
  runs,
  after,
  size,
  model,
  criteria,
  checks,
  manual,
}: DryRun["tasks"][number]): string {
  if (!runs) return oneLine(`${id}: ${title} (${status === "pending" ? "not asked for" : status})`);
  const details = [
    ...(after.length > 0 ? [`after: ${after.join(", ")}`] : []),
    ...(size ? [`size: ${size}`] : []),
    ...(model ? [`model: ${model}`] : []),
    ...criteria.map((criterion) => `criterion: ${criterion}`),
    ...checks.map((check) => `check: ${check}`),
    ...manual.map((step) => `for you to try: ${step}`),
  ];
  return [`${id}: ${title}`, ...details].map(oneLine).join("\n  ");
}
