import * as l10n from "@vscode/l10n";
import pLimit from "p-limit";
import { onFullDisk } from "../../repo/disk-space.ts";
import { DiskFull } from "../../repo/disk.ts";
import { plainShell } from "../../shell/bash.ts";
import type { Commands, Site } from "../run/commands.ts";
import type { Decisions } from "../run/decisions.ts";
import type { CheckResult } from "../run/events.ts";
import type { Run } from "../run/run.ts";
import { strictly } from "./strictly.ts";

/** Runs checks side by side until two prove to disturb each other, as on a port. From then they take turns. */
export class CheckRunner {
  readonly #run: Run;
  readonly #commands: Commands;
  readonly #decisions: Decisions;
  /** The checks under way, each with whether another has overlapped it. */
  readonly #running = new Map<Promise<CheckResult>, { crowded: boolean }>();
  readonly #door = pLimit(1);
  /** The checks that run alone, or wait to. */
  #aloneCount = 0;
  #takingTurns = false;

  constructor(run: Run, commands: Commands, decisions: Decisions) {
    this.#run = run;
    this.#commands = commands;
    this.#decisions = decisions;
  }

  /** A check that is `expectedRed` is not worth a second run alone. */
  async run(command: string, site: Site, { setup = false, expectedRed = false } = {}): Promise<CheckResult> {
    const execute = (): Promise<CheckResult> => this.#execute(command, site, setup);
    if (this.#takingTurns) return this.#alone(execute, site);

    const company = { crowded: false };
    if (this.#aloneCount > 0) this.#tellOfWait(site);
    const { finished } = await this.#door(() => ({ finished: this.#beside(execute, company) }));
    const result = await finished;
    if (result.ok || expectedRed || !company.crowded) return result;

    const again = await this.#alone(execute, site);
    if (again.ok && !this.#takingTurns) {
      this.#takingTurns = true;
      this.#run.emit({
        type: "run.notice",
        message: l10n.t("{0} passes only when it runs alone, so checks now take turns.", command),
      });
    }
    return again;
  }

  #beside(execute: () => Promise<CheckResult>, company: { crowded: boolean }): Promise<CheckResult> {
    const finished: Promise<CheckResult> = execute().finally(() => this.#running.delete(finished));
    this.#running.set(finished, company);
    if (this.#running.size > 1) for (const each of this.#running.values()) each.crowded = true;
    return finished;
  }

  #alone(execute: () => Promise<CheckResult>, site: Site): Promise<CheckResult> {
    if (this.#aloneCount++ + this.#running.size > 0) this.#tellOfWait(site);
    return this.#door(async () => {
      await Promise.allSettled(this.#running.keys());
      return execute().finally(() => this.#aloneCount--);
    });
  }

  #tellOfWait({ task }: Site): void {
    if (task !== undefined) this.#run.emit({ type: "waiting", task, wait: { kind: "other-checks" } });
  }

  async #execute(command: string, site: Site, setup: boolean): Promise<CheckResult> {
    const { task, signal } = site;
    signal.throwIfAborted();
    this.#run.emit({ type: "check.started", task, command, setup });
    const shell = this.#decisions.made.unconfined.includes(command) ? plainShell : this.#commands.shell;
    const { ok, output, durationMs } = await this.#commands.run(
      strictly(command),
      site,
      this.#run.settings.checkTimeout,
      shell,
    );
    signal.throwIfAborted();
    // No Executor could mend that, so it must not cost an attempt.
    if (!ok && (await onFullDisk([site.cwd]))) throw new DiskFull(site.cwd);
    const result = { command, ok, output, durationMs };
    this.#run.emit({
      type: "check.finished",
      task,
      setup,
      ...result,
      output: ok ? output.slice(-1000) : output,
    });
    return result;
  }
}
