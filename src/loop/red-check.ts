import { basename, join } from "node:path";
import * as l10n from "@vscode/l10n";
import type { Plan } from "../plan/plan.ts";
import { ignoredPaths } from "../repo/repo.ts";
import { chainStages, simpleCommands } from "../shell/syntax.ts";
import type { Loop } from "./loop.ts";
import { parsePackage, textIfAny } from "./project/manifest.ts";
import type { WorkspaceSite } from "./project/workspace-site.ts";
import type { CheckResult } from "./run/events.ts";

const MAX_OFFERED_FILES = 10;
const MAX_NESTING = 3;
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
    if (ok && decisions.made.mayFail.includes(command))
      await decisions.set({ mayFail: decisions.made.mayFail.filter((each) => each !== command) });
    if (ok || isSettled(command)) continue;

    const stages = stagesOf(command, baseline.site.cwd);
    // The checks before it may build what its stages need.
    const staged = stages.length > 1 ? (await survey([...commands.slice(0, at), ...stages])).slice(at) : [];
    if ((await settle(loop, result, staged, baseline.site)) === "look-again") {
      checks.forget();
      return settleRedChecks(loop, commands, baseline);
    }
  }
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
  const isAllowed = run.settings.allowFailingChecks || decisions.made.mayFail.includes(command);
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
    checks.standing.excuse(
      command,
      "allowed",
      staged.filter(({ ok }) => ok).map((each) => each.command),
    );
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

/** The stages of `lint && unit && types`, also where it stands in a package.json script. */
export function stagesOf(command: string, cwd: string, depth = 0): string[] {
  // What only prepares the shell goes with each stage after it.
  const [prelude = ""] = /^((cd|export|source|\.) [^&|;\n]+&& *)+/.exec(command) ?? [];
  const stages = chainStages(command.slice(prelude.length));
  if (prelude) return stages.map((stage) => prelude + stage);
  if (stages.length > 1) return stages.flatMap((stage) => stagesOf(stage, cwd, depth));
  const script = depth < MAX_NESTING ? scriptBehind(command, cwd) : undefined;
  const inner = script ? stagesOf(script, cwd, depth + 1) : [];
  return inner.length > 1 ? inner : stages;
}

function scriptBehind(command: string, cwd: string): string | undefined {
  const [words, ...more] = simpleCommands(command);
  const name = /^(?:npm|pnpm|yarn|bun)(?: run)? (\S+)$/.exec(words?.join(" ") ?? "")?.[1];
  const scripts = parsePackage(textIfAny(join(cwd, "package.json")))?.scripts;
  if (!name || more.length > 0 || !scripts?.[name]) return undefined;
  return [`pre${name}`, name, `post${name}`].flatMap((each) => scripts[each] ?? []).join(" && ");
}

/** The user's ignored files that look like local settings, and that the workspace lacks. */
async function settingsLeftBehind(
  { repo, decisions }: Loop,
  { workspace }: WorkspaceSite,
): Promise<string[]> {
  const had = [...workspace.copied, ...decisions.made.copies];
  const paths = (await ignoredPaths(repo)).filter(
    (path) => LOCAL_SETTINGS.test(basename(path)) && !had.includes(path),
  );
  return paths.slice(0, MAX_OFFERED_FILES);
}
