import { mkdir, realpath, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import * as l10n from "@vscode/l10n";
import { fetchUrlTool } from "../../agent/tools/fetch-url.ts";
import type { Folder } from "../../agent/tools/folder.ts";
import { runCommandTool } from "../../agent/tools/run-command.ts";
import { readingTools, writingTools } from "../../agent/tools/toolsets.ts";
import { joined } from "../../plan/markdown/pieces.ts";
import { ignoredYetTracked } from "../../repo/loose-files.ts";
import { findRepo } from "../../repo/repo.ts";
import { findStateDir } from "../../repo/state-dir.ts";
import { makeTempFolder } from "../../shell/temp-folder.ts";
import { CheckRunner } from "../gates/check-runner.ts";
import { Commands, type Site } from "../run/commands.ts";
import { Decisions } from "../run/decisions.ts";
import type { CheckResult } from "../run/events.ts";
import type { End } from "../run/outcome.ts";
import type { Run } from "../run/run.ts";
import { Changes } from "./changes.ts";
import { type Iteration, type LastWords, promptFor, recapOf, stillRed } from "./iteration-prompt.ts";
import { givesPromise } from "./promise.ts";

const MAX_IDLE_ITERATIONS = 5;

/** The classic loop: one prompt, repeated in place until the model gives the promise. It commits nothing. */
export async function runPrompt(run: Run, prompt: string, systemPrompt: string | undefined): Promise<End> {
  const { cwd, promise, check } = run.settings;
  run.emit({ type: "run.started", runId: run.id });
  const decisions = Decisions.load(await findStateDir(cwd));
  const repo = await findRepo(cwd).catch(() => undefined);
  const commands = await Commands.open(run, decisions, repo);
  await commands.settlePolicy(check);
  const site = await siteInPlace(run);
  const runner = new CheckRunner(run, commands, decisions);
  const folder: Folder = {
    root: cwd,
    cwd,
    readable: [site.logDir],
    ignoredYetTracked: repo && (() => ignoredYetTracked(repo)),
  };
  const changes = new Changes(folder);
  await changes.since();

  let last: Iteration | undefined;
  for (let idle = 0; idle < MAX_IDLE_ITERATIONS;) {
    run.ending.throwIfAborted();
    const said = await iterate(
      run,
      { commands, site, folder, systemPrompt },
      joined([prompt, recapOf(run, last)]),
    );
    const changed = await changes.since();
    const promised = givesPromise(said.reply, promise);
    const red = promised ? await firstRed(check, runner, site) : undefined;
    if (promised && !red) {
      return {
        outcome: "complete",
        reason:
          check.length > 0
            ? l10n.t("The model gave the promise, and the checks pass.")
            : l10n.t("The model gave the promise, and no check has verified it."),
      };
    }
    // What a check writes is no progress.
    if (red) await changes.since();
    idle = changed.length > 0 ? 0 : said.reply === last?.reply ? idle + 1 : 1;
    last = { ...said, changed, red };
  }
  const reason = joined([
    l10n.t(
      "{0} iterations in a row changed no file and gave the same reply. Reword the prompt, or try another model.",
      MAX_IDLE_ITERATIONS,
    ),
    last?.cutShort,
    last?.red && stillRed(last.red),
  ]);
  return { outcome: "failed", reason };
}

async function iterate(
  run: Run,
  parts: { commands: Commands; site: Site; folder: Folder; systemPrompt: string | undefined },
  brief: string,
): Promise<LastWords> {
  const { commands, site, folder, systemPrompt } = parts;
  const { check, sessionId, streaming } = run.settings;
  const model = await run.models.pick({ kind: "executor", models: [] });
  run.models.beginIteration(model);
  const conclusion = await run.models.carryOut(
    {
      model,
      ...promptFor(run, systemPrompt, brief),
      tools: [
        ...readingTools(folder),
        ...writingTools(folder),
        runCommandTool(commands.forModel(site, check)),
        fetchUrlTool(commands.mayReach()),
      ],
      sessionId,
      streaming,
    },
    { role: "Ralph" },
    run.signal,
  );
  if (conclusion.kind === "gave-up") return { reply: "", cutShort: conclusion.reason };
  return { reply: conclusion.kind === "replied" ? conclusion.text.trimEnd() : "" };
}

async function firstRed(
  commands: readonly string[],
  runner: CheckRunner,
  site: Site,
): Promise<CheckResult | undefined> {
  for (const command of commands) {
    const result = await runner.run(command, site);
    if (!result.ok) return result;
  }
  return undefined;
}

/** Commands write to the user's own folder here, but not to what git would later run outside the sandbox. */
async function siteInPlace(run: Run): Promise<Site> {
  const { cwd } = run.settings;
  const scratch = await realpath(await makeTempFolder("run"));
  run.defer(() => rm(scratch, { recursive: true, force: true }));
  const [logDir, tempDir] = [join(scratch, "logs"), join(scratch, "tmp")];
  await Promise.all([mkdir(logDir), mkdir(tempDir)]);
  const git = join(cwd, ".git");
  const entry = await stat(git).catch(() => undefined);
  // In a linked worktree, `.git` is a file that says where those are.
  const guarded = entry?.isDirectory() ? ["config", "hooks", "ralph"].map((name) => join(git, name)) : [git];
  const readOnly = entry ? guarded : [];
  return { cwd, logDir, reach: { writable: [cwd], readOnly, tempDir }, signal: run.signal };
}
