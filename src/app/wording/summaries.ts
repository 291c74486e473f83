import * as l10n from "@vscode/l10n";
import prettyMs from "pretty-ms";
import type { CommandPolicy, Preflight } from "../../loop/run/events.ts";
import type { Outcome } from "../../loop/run/outcome.ts";
import { wordCount } from "./activity.ts";
import { namesOf } from "./names.ts";

const MAX_NAMED = 8;

/** A labelled row of a summary. Its items are plain text. */
export interface Row {
  label: string;
  items: string[];
  /** Something that the user should not miss. */
  warning?: boolean;
}

export function wordPreflight(preflight: Preflight): Row[] {
  const { plan, branch, tasks, setup, checks, jobs, commands, uncommitted, doubts } = preflight;
  const unchecked =
    checks.length > 0 ? [] : tasks.filter((task) => task.checks.length === 0).map(({ id }) => id);
  return rows([
    {
      label: l10n.t("Plan"),
      items: [l10n.t("{0} on {1}. Tasks to do: {2}, up to {3} at once.", plan, branch, tasks.length, jobs)],
    },
    { label: l10n.t("Setup"), items: setup },
    { label: l10n.t("Checks"), items: checks },
    { label: l10n.t("Models"), items: wordModels(preflight) },
    { label: l10n.t("Commands"), items: [wordPolicy(commands)] },
    warning(l10n.t("No checks"), unchecked, (ids) =>
      l10n.t("The project has no check yet, so only a model's review will judge {0}.", ids),
    ),
    warning(l10n.t("Uncommitted"), uncommitted, (paths) =>
      l10n.t("Tasks will not see your changes to {0}.", paths),
    ),
    { label: l10n.t("Unsure"), items: doubts, warning: true },
  ]);
}

function wordModels({ models, escalateModel }: Preflight): string[] {
  const items = models.map(({ role, model }) => `${role}: ${model}`);
  return escalateModel ? [...items, l10n.t("A task's last attempt: {0}", escalateModel)] : items;
}

/** All of a summary but its headline, which is `outcome.reason`. */
export function wordOutcome(outcome: Outcome): Row[] {
  const { landed, blocked, remaining, refused, failingChecks } = outcome;
  const unchecked = landed.filter(({ checks }) => checks.length === 0).map(({ id }) => id);
  const notDone = remaining.map(({ id }) => id);
  const kept = (branch: string | undefined): string =>
    branch ? ` ${l10n.t("Its work is on the branch {0}.", branch)}` : "";
  return rows([
    {
      label: l10n.t("Landed"),
      items: landed.map(({ id, title, commit }) => `${commit.slice(0, 7)} ${id}: ${title}`),
    },
    {
      label: l10n.t("Blocked"),
      items: blocked.map(({ id, reason, branch }) => `${id}: ${reason}${kept(branch)}`),
      warning: true,
    },
    { label: l10n.t("Not done"), items: notDone.length > 0 ? [namesOf(notDone, MAX_NAMED)] : [] },
    warning(l10n.t("Unverified"), unchecked, (ids) =>
      l10n.t("No check passed on {0}: only a model's review judged that work.", ids),
    ),
    { label: l10n.t("Still failing"), items: failingChecks, warning: true },
    { label: l10n.t("Dependencies"), items: wordStaleInstall(outcome), warning: true },
    { label: l10n.t("Refused"), items: refused, warning: true },
    {
      label: l10n.t("For you to try"),
      items: landed.flatMap(({ id, manual }) => manual.map((step) => `${id}: ${step}`)),
    },
    { label: l10n.t("Pull request"), items: outcome.pullRequest ? [outcome.pullRequest] : [] },
    { label: l10n.t("Cost"), items: outcome.usage.requests > 0 ? [wordCost(outcome)] : [] },
  ]);
}

function wordStaleInstall({ staleInstall }: Outcome): string[] {
  if (!staleInstall) return [];
  const { manifests, command } = staleInstall;
  return [
    command
      ? l10n.t("They changed in {0}. Run `{1}` in your own folder.", namesOf(manifests, MAX_NAMED), command)
      : l10n.t("They changed in {0}. Install them in your own folder.", namesOf(manifests, MAX_NAMED)),
  ];
}

function wordCost({ usage, durationMs }: Outcome): string {
  const [input, cached, output] = [
    wordCount(usage.inputTokens),
    wordCount(usage.cachedTokens),
    wordCount(usage.outputTokens),
  ];
  return l10n.t(
    "{0} tokens in ({1} cached), {2} out. Requests: {3}. Time: {4}.",
    input,
    cached,
    output,
    usage.requests,
    prettyMs(durationMs),
  );
}

function wordPolicy(policy: CommandPolicy): string {
  switch (policy.kind) {
    case "confined":
      return l10n.t("Confined to the sandbox.");
    case "all":
      return l10n.t("Not confined, and all are allowed.");
    case "ask":
      return l10n.t("Not confined, so a model's own need your approval. {0}", policy.why);
    case "none":
      return l10n.t(
        "Not confined, so a model may run only read-only, planned and allowed ones. {0}",
        policy.why,
      );
  }
}

function warning(label: string, names: readonly string[], word: (names: string) => string): Row {
  return { label, items: names.length > 0 ? [word(namesOf(names, MAX_NAMED))] : [], warning: true };
}

function rows(all: Row[]): Row[] {
  return all.filter(({ items }) => items.length > 0);
}
