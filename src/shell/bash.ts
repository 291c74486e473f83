import { existsSync } from "node:fs";
import { UserError } from "../user-error.ts";
import { CommandLog } from "./command-log.ts";
import { commandEnvironment } from "./environment.ts";
import { excerpt } from "./excerpt.ts";
import { longestTimerMs } from "./pause.ts";
import { type StartTree, startTree } from "./process-tree.ts";
import type { Command, CommandResult, Shell } from "./shell.ts";

type Ending = Pick<CommandResult, "ending" | "exitCode">;

const outputLimit = 6000;

/** Runs commands with all the rights of the user. */
export const plainShell: Shell = {
  confined: false,
  async run(command) {
    checkRunnable(command);
    return runLogged(command, (cwd, env) => startTree(command.command, cwd, env));
  },
};

/** Throws what is wrong with a command that cannot be started. */
export function checkRunnable(command: Command): void {
  if (command.command.includes("\0")) {
    throw new UserError("A command cannot hold a NUL character. Remove it.");
  }
  if (!existsSync(command.cwd)) {
    throw new UserError(`Cannot run a command in ${command.cwd}: the folder is gone. Start again.`);
  }
}

/** Sees the command through, however it is started: its environment, its log, its time limit and its signal. */
export async function runLogged(command: Command, start: StartTree): Promise<CommandResult> {
  const began = performance.now();
  const log = new CommandLog(command.logFile);
  const { ending, exitCode } = await runToEnd(command, start, log).catch((error: unknown) => {
    log.close();
    throw error;
  });
  const text = log.close();
  return {
    ok: exitCode === 0,
    ending,
    exitCode,
    output: excerpt(text, outputLimit),
    cut: text.length > outputLimit,
    durationMs: Math.round(performance.now() - began),
  };
}

async function runToEnd(
  { cwd, env, signal, timeoutMs }: Command,
  start: StartTree,
  log: CommandLog,
): Promise<Ending> {
  if (signal?.aborted) return { ending: "aborted", exitCode: undefined };
  const tree = await start(cwd, commandEnvironment(env));
  tree.output.setEncoding("utf8").on("data", (chunk: string) => log.add(chunk));

  let stopped: Ending | undefined;
  const stop = (ending: Ending["ending"]): void => {
    stopped ??= { ending, exitCode: undefined };
    tree.stop();
  };
  const abort = (): void => stop("aborted");
  const timer = setTimeout(() => stop("timed-out"), Math.min(timeoutMs, longestTimerMs));
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();

  const exitCode = await tree.ended;
  clearTimeout(timer);
  signal?.removeEventListener("abort", abort);
  return stopped ?? { ending: "exited", exitCode };
}
