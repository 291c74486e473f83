import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import prettyMs from "pretty-ms";
import type { MayReach } from "../../agent/tools/fetch-url.ts";
import type { RunCommand } from "../../agent/tools/run-command.ts";
import { guardGitCredentials } from "../../repo/credentials.ts";
import type { Repo } from "../../repo/repo.ts";
import { prefixOf, unapprovedParts } from "../../shell/approval.ts";
import { plainShell } from "../../shell/bash.ts";
import { guardProjectSecrets } from "../../shell/project-secrets.ts";
import { openSandbox, type Sandbox } from "../../shell/sandbox.ts";
import type { CommandResult, Reach, Shell } from "../../shell/shell.ts";
import type { Decisions } from "./decisions.ts";
import type { CommandPolicy } from "./events.ts";
import { allowedHosts, mayReach } from "./hosts.ts";
import type { Run } from "./run.ts";

/** Where commands run, and for whom. */
export interface Site {
  cwd: string;
  logDir: string;
  reach: Reach;
  task?: string | undefined;
  signal: AbortSignal;
}

/** Runs a run's commands: confined where there is a sandbox, and else under the user's approval. */
export class Commands {
  readonly shell: Shell;
  readonly #run: Run;
  readonly #decisions: Decisions;
  readonly #sandbox: Sandbox | undefined;
  readonly #whyUnconfined: string;
  /** By task, so that what one attempt was refused holds for the next. */
  readonly #mayReach = new Map<string | undefined, MayReach>();
  #count = 0;

  /** It may be awaited later, or never: the run's end waits for it, and closes it. */
  static open(run: Run, decisions: Decisions, repo: Repo | undefined): Promise<Commands> {
    const opening = Commands.#open(run, decisions, repo);
    const settled = opening.catch(() => undefined);
    run.defer(() => settled.then((commands) => commands && commands.#sandbox?.close()));
    return opening;
  }

  static async #open(run: Run, decisions: Decisions, repo: Repo | undefined): Promise<Commands> {
    const { cwd, sandbox: wanted, allowAllCommands } = run.settings;
    const [hidden] = await Promise.all([
      // The classic loop runs where there is no git, and so no git settings.
      guardGitCredentials(cwd, repo).catch(() => []),
      guardProjectSecrets(cwd),
    ]);
    if (!wanted || allowAllCommands)
      return new Commands(run, decisions, { unavailable: "The sandbox is turned off." });
    const repository = repo && [repo.root, repo.commonDir];
    const sandbox = await openSandbox({
      cwd,
      repository,
      hidden,
      allowedHosts: await allowedHosts(run, decisions),
    });
    return new Commands(run, decisions, sandbox);
  }

  private constructor(run: Run, decisions: Decisions, sandbox: Sandbox | { unavailable: string }) {
    this.#run = run;
    this.#decisions = decisions;
    this.#sandbox = "close" in sandbox ? sandbox : undefined;
    this.#whyUnconfined = "close" in sandbox ? "" : sandbox.unavailable;
    this.shell = this.#sandbox ?? plainShell;
  }

  get policy(): CommandPolicy {
    if (this.#sandbox) return { kind: "confined" };
    const kind = this.#run.settings.allowAllCommands ? "all" : (this.#decisions.made.commandPolicy ?? "ask");
    return kind === "all" ? { kind } : { kind: this.#run.attended ? kind : "none", why: this.#whyUnconfined };
  }

  /** The hosts that commands have asked for, and that the sandbox still keeps them from. */
  get refusedHosts(): string[] {
    return this.#sandbox?.refusedHosts() ?? [];
  }

  /** Asks about each of those, and tells whether any is open now. "Once" holds for this run. */
  async offerRefusedHosts(signal: AbortSignal): Promise<boolean> {
    const hosts = this.refusedHosts;
    for (const host of hosts) if (await this.mayReach()(host, signal)) this.#sandbox?.allowHost(host);
    signal.throwIfAborted();
    return this.refusedHosts.length < hosts.length;
  }

  /** Without a sandbox, shows the commands that will run anyway and asks, once, about the model's own. */
  async settlePolicy(commands: string[]): Promise<void> {
    const { policy } = this;
    if (policy.kind !== "ask" || this.#decisions.made.commandPolicy) return;
    const answer = await this.#run.ask({ kind: "command-policy", why: policy.why, commands });
    if (answer === "ask" || answer === "all" || answer === "none")
      await this.#decisions.set({ commandPolicy: answer });
  }

  async warmUp({ reach }: Site): Promise<void> {
    await this.#sandbox?.warmUp(reach);
  }

  /** Runs a command that needs no approval. Its output ends with how it failed, and where the rest is. */
  async run(command: string, site: Site, timeoutMs: number, shell = this.shell): Promise<CommandResult> {
    const logFile = join(site.logDir, `${++this.#count}.log`);
    const result = await shell.run({ ...site, command, env: environmentAt(site.cwd), timeoutMs, logFile });
    for (const host of this.refusedHosts) this.#refuse(host);
    const remarks = [
      result.ending === "timed-out" && `[Stopped after ${prettyMs(timeoutMs)}.]`,
      result.ending === "exited" && !result.ok && `[Exit code ${result.exitCode}.]`,
      result.cut && `[Cut. The whole output is in ${logFile}]`,
    ];
    return { ...result, output: [result.output.trimEnd(), ...remarks].filter(Boolean).join("\n") };
  }

  /** For the `run_command` tool. `planned` are the plan's own commands, which the user has seen. */
  forModel(site: Site, planned: readonly string[]): RunCommand {
    return async (command, timeoutMs, signal) => {
      const refusal = await this.#refusalOf(command, planned, { ...site, signal });
      if (refusal) {
        this.#refuse(command, site.task);
        return { ok: false, text: refusal };
      }
      const { ok, output } = await this.run(command, { ...site, signal }, timeoutMs);
      return { ok, text: output || "[No output.]" };
    };
  }

  /** For the `fetch_url` tool. A host that is allowed for good is opened to the sandbox too. */
  mayReach(task?: string): MayReach {
    const known =
      this.#mayReach.get(task) ??
      mayReach(this.#run, this.#decisions, task, (host) => this.#sandbox?.allowHost(host));
    this.#mayReach.set(task, known);
    return known;
  }

  /** What the model is told of a command that may not run. */
  async #refusalOf(
    command: string,
    exact: readonly string[],
    { task, signal }: Site,
  ): Promise<string | undefined> {
    const { kind } = this.policy;
    if (kind === "confined" || kind === "all") return undefined;
    const allowed = [...this.#run.settings.allowCommand, ...this.#decisions.made.commandPrefixes];
    const parts = unapprovedParts(command, { prefixes: allowed, exact });
    if (parts.length === 0) return undefined;
    const refusal = `Not run: the user has not allowed ${parts.join(", ")}. Do without it.`;
    if (kind === "none") return refusal;

    const prefixes = [...new Set(parts.map(prefixOf))];
    const answer = await this.#run.ask({ kind: "command", task, command, prefixes }, signal);
    signal.throwIfAborted();
    if (answer === "always") await this.#decisions.add("commandPrefixes", prefixes);
    if (answer === "always" || answer === "once") return undefined;
    return answer && answer !== "no" ? `${refusal} The user says: ${answer}` : refusal;
  }

  #refuse(what: string, task?: string): void {
    if (!this.#run.state.refused.has(what)) this.#run.emit({ type: "refused", task, what });
  }
}

/** The project's own tools come first, before a virtual environment that the user may have active. */
function environmentAt(cwd: string): Record<string, string> {
  const own = [".venv/bin", ".venv/Scripts", "node_modules/.bin"].map((folder) => join(cwd, folder));
  const PATH = [...own.filter(existsSync), process.env["PATH"]].join(delimiter);
  const venv = join(cwd, ".venv");
  return { CI: "1", PATH, ...(existsSync(venv) && { VIRTUAL_ENV: venv }) };
}
