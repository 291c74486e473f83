import { basename, join } from "node:path";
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

/** Runs one of the project's checks on the code as it is. If it is red, settles what is to be done about that. */
export async function settleRedCheck(loop: Loop, command: string, baseline: Baseline): Promise<void> {
  const { run, checks, decisions } = loop;
  const survey = (commands: string[]): Promise<CheckResult[]> =>
    checks.survey(commands, baseline.site, baseline.plan, baseline.tip);
  const [result] = await survey([command]);
  if (!result || result.ok) {
    const { mayFail } = decisions.made;
    if (mayFail.includes(command))
      await decisions.set({ mayFail: mayFail.filter((each) => each !== command) });
    return;
  }

  const stages = stagesOf(command, baseline.site.cwd);
  const staged = stages.length > 1 ? await survey(stages) : [];
  const stage = staged.find(({ ok }) => !ok)?.command;
  const isAllowed = run.settings.allowFailingChecks || decisions.made.mayFail.includes(command);
  const ignored = isAllowed ? [] : await settingsLeftBehind(loop, baseline.site);
  const confined = loop.commands.shell.confined && !decisions.made.unconfined.includes(command);
  const answer = isAllowed
    ? "allowed"
    : await run.ask({ kind: "red-check", command, stage, output: result.output, ignored, confined });
  run.signal.throwIfAborted();

  if (answer === "copy" || answer === "unconfined") {
    await (answer === "copy"
      ? decisions.add("copies", ignored)
      : decisions.add("unconfined", [command, ...stages]));
    checks.forget();
    return settleRedCheck(loop, command, baseline);
  }
  const what = stage
    ? `${command} is red before the run, at its stage ${stage}.`
    : `${command} is red before the run.`;
  if (answer === "allow" || answer === "allowed") {
    if (answer === "allow") await decisions.add("mayFail", [command]);
    checks.standing.excuse(
      command,
      "allowed",
      staged.filter(({ ok }) => ok).map((each) => each.command),
    );
    run.emit({
      type: "run.notice",
      message: `${what} It may fail until it first passes${stage ? "; its green stages may not" : ""}.`,
    });
  } else {
    checks.standing.onTrial.set(command, {
      ...result,
      output: stage ? `The red stage: ${stage}\n${result.output}` : result.output,
    });
    run.emit({
      type: "run.notice",
      message: `${what} The first task runs alone, and has one attempt to mend it.`,
    });
  }
}

/** The stages of `lint && unit && types`, also where it stands in a package.json script. */
function stagesOf(command: string, cwd: string, depth = 0): string[] {
  const stages = chainStages(command);
  if (stages.length === 1) {
    const script = depth < MAX_NESTING ? scriptBehind(command, cwd) : undefined;
    const inner = script ? stagesOf(script, cwd, depth + 1) : [];
    return inner.length > 1 ? inner : stages;
  }
  // A stage that only prepares the shell goes with each stage after it.
  const prepares = (stage: string): boolean => /^(cd|export|source|\.) /.test(stage);
  return stages.flatMap((stage, at) => {
    const before = stages.slice(0, at).filter(prepares);
    if (prepares(stage)) return [];
    return before.length > 0 ? [[...before, stage].join(" && ")] : stagesOf(stage, cwd, depth);
  });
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
