import { basename } from "node:path";
import * as l10n from "@vscode/l10n";
import type { Plan } from "../plan/plan.ts";
import { ignoredPaths } from "../repo/loose-files.ts";
import type { Loop } from "./loop.ts";
import { isPremature } from "./project/new-project.ts";
import { stagesOf } from "./project/stages.ts";
import type { WorkspaceSite } from "./project/workspace-site.ts";
import type { CheckResult } from "./run/events.ts";

const MAX_OFFERED_FILES = 10;
const LOCAL_SETTINGS =
  /^\.env|^\.npmrc$|local|secret|config|settings|credential|\.(pem|key|crt|db|sqlite3?)$/i;

interface Baseline {
  plan: Plan;
  site: WorkspaceSite;
  tip: string;
}

/** Runs the project's checks on the code as it is, and settles what is to be done about each red one. */
export async function settleRedChecks(loop: Loop, commands: string[], baseline: Baseline): Promise<void> {
  const { checks, decisions } = loop;
  const survey = (list: string[]): Promise<CheckResult[]> =>
    checks.survey(list, baseline.site, baseline.plan, baseline.tip);
  const isSettled = (command: string): boolean =>
    checks.standing.onTrial.has(command) || checks.standing.excuseFor(command) !== undefined;

  for (const [at, result] of (await survey(commands)).entries()) {
    const { command, ok } = result;
    if (ok) await decisions.forgetExcuses([command]);
    if (ok || isSettled(command)) continue;

    const stages = stagesOf(command, baseline.site.cwd);
    // The checks before it may build what its stages need.
    const staged = stages.length > 1 ? (await survey([...commands.slice(0, at), ...stages])).slice(at) : [];
    if (await excuseIfPremature(loop, command, staged, baseline.site)) continue;
    if ((await settle(loop, result, staged, baseline.site)) === "look-again") {
      checks.forget();
      return settleRedChecks(loop, commands, baseline);
    }
  }
}

/** A check that has nothing to check yet is no reason to ask, in this run or in one that carries it on. */
async function excuseIfPremature(
  { run, checks, decisions }: Loop,
  command: string,
  staged: readonly CheckResult[],
  site: WorkspaceSite,
): Promise<boolean> {
  const { standing } = checks;
  const red = staged.filter(({ ok }) => !ok).map((stage) => stage.command);
  const isUnwritten = (each: string): boolean => isPremature(each, site, standing.isNewProject);
  const isEarly = red.length > 0 ? red.every(isUnwritten) : isUnwritten(command);
  if (!isEarly && !decisions.made.premature.includes(command)) return false;
  if (isAllowedToFail({ run, decisions }, command) && !standing.isNewProject) return false;
  standing.excuse(command, "premature", greenAmong(staged));
  await decisions.add("premature", [command]);
  const message = l10n.t("{0} has nothing to check yet. It must pass by the last task.", command);
  run.emit({ type: "run.notice", message });
  return true;
}

function isAllowedToFail({ run, decisions }: Pick<Loop, "run" | "decisions">, command: string): boolean {
  return run.settings.allowFailingChecks || decisions.made.mayFail.includes(command);
}

function greenAmong(results: readonly CheckResult[]): string[] {
  return results.filter(({ ok }) => ok).map(({ command }) => command);
}

async function settle(
  loop: Loop,
  red: CheckResult,
  staged: readonly CheckResult[],
  site: WorkspaceSite,
): Promise<"settled" | "look-again"> {
  const { run, checks, decisions } = loop;
  const { command, output } = red;
  const stage = staged.find(({ ok }) => !ok)?.command;
  const isAllowed = isAllowedToFail(loop, command);
  const ignored = isAllowed ? [] : await settingsLeftBehind(loop, site);
  const confined = loop.commands.shell.confined && !decisions.made.unconfined.includes(command);
  const answer = isAllowed
    ? undefined
    : await run.ask({ kind: "red-check", command, stage, output, ignored, confined });
  run.signal.throwIfAborted();

  if (answer === "copy" && ignored.length > 0) {
    await decisions.add("copies", ignored);
    return "look-again";
  }
  if (answer === "unconfined" && confined) {
    await decisions.add("unconfined", [command, ...staged.map((each) => each.command)]);
    return "look-again";
  }
  const tell = (rest: string): void =>
    run.emit({
      type: "run.notice",
      message: stage
        ? l10n.t("{0} is red before the run, at its stage {1}. {2}", command, stage, rest)
        : l10n.t("{0} is red before the run. {1}", command, rest),
    });
  if (answer === "allow") await decisions.add("mayFail", [command]);
  if (answer === "allow" || isAllowed) {
    checks.standing.excuse(command, "allowed", greenAmong(staged));
    tell(
      stage
        ? l10n.t("It may fail until it first passes; its green stages may not.")
        : l10n.t("It may fail until it first passes."),
    );
  } else {
    checks.standing.onTrial.set(command, {
      ...red,
      output: stage ? `The red stage: ${stage}\n${output}` : output,
    });
    tell(l10n.t("The first task runs alone, and has one attempt to mend it."));
  }
  return "settled";
}

/** The user's ignored files that look like local settings, and that the workspace lacks. */
async function settingsLeftBehind(
  { repo, decisions }: Loop,
  { workspace }: WorkspaceSite,
): Promise<string[]> {
  const had = [...workspace.ignored.copied, ...decisions.made.copies];
  const paths = (await ignoredPaths(repo)).filter(
    (path) => LOCAL_SETTINGS.test(basename(path)) && !had.includes(path),
  );
  return paths.slice(0, MAX_OFFERED_FILES);
}
