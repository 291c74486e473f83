import { resolve } from "node:path";
import type { CopilotClient, ModelInfo } from "@github/copilot-sdk";
import * as l10n from "@vscode/l10n";
import { mask } from "../shell/secrets.ts";
import { removeOrphanedFolders } from "../shell/temp-folder.ts";
import { messageOf, UserError } from "../user-error.ts";
import { withDeadline } from "./deadline.ts";
import { signInRemedy } from "./failure.ts";
import type { Provider } from "./provider.ts";
import { type RuntimeProcess, spawnRuntime } from "./runtime-process.ts";

/** The way to the Copilot runtime, which is started on demand, and again when it has died. */
export class Connection {
  readonly provider: Provider | undefined;
  readonly #path: string | undefined;
  #runtime: RuntimeProcess | undefined;
  #cleanups = Promise.resolve();

  constructor(provider: Provider | undefined, path: string | undefined) {
    this.provider = provider;
    this.#path = path && resolve(path);
  }

  /** The one that was last started, unless it has been closed. */
  get runtime(): RuntimeProcess | undefined {
    return this.#runtime;
  }

  /** Starts the runtime unless it is running, and does not wait for it. */
  start(): RuntimeProcess {
    return (this.#runtime ??= spawnRuntime(this.provider, this.#path));
  }

  /** A runtime that answers. Throws a UserError when there is none to be had. */
  async client(signal?: AbortSignal): Promise<CopilotClient> {
    const isNew = !this.#runtime;
    const runtime = this.start();
    try {
      const client = await withDeadline(runtime.started, signal);
      await withDeadline(client.ping(), signal);
      return client;
    } catch (error) {
      signal?.throwIfAborted();
      if (this.#runtime === runtime) await this.close();
      if (!isNew) return this.client(signal);
      throw new UserError(
        mask(
          `The Copilot runtime did not start: ${messageOf(error)}\nInstall copilot-ralph again with its optional dependencies, or set COPILOT_CLI_PATH to a Copilot CLI.`,
        ),
      );
    }
  }

  /** Ends this client's runtime, which answers a ping and nothing else. Its conversations go on in the next. */
  async abandon(client: CopilotClient): Promise<void> {
    if (await this.isCurrent(client)) await this.close();
  }

  async isCurrent(client: CopilotClient): Promise<boolean> {
    const runtime = this.#runtime;
    return (await runtime?.started.catch(() => undefined)) === client && runtime === this.#runtime;
  }

  /** Who is signed in to GitHub Copilot. Throws a UserError when nobody is. */
  async account(signal?: AbortSignal): Promise<string> {
    if (process.env.COPILOT_OFFLINE === "true") {
      throw new UserError(
        l10n.t(
          "COPILOT_OFFLINE is set, so GitHub Copilot is out of reach. Unset it and sign in, or set a provider with --base-url or COPILOT_PROVIDER_BASE_URL.",
        ),
      );
    }
    const status = await this.#ask("check the sign-in", (client) => client.getAuthStatus(), signal);
    if (status.isAuthenticated) return status.login ?? "the owner of the token";
    throw new UserError(`You are not signed in to GitHub Copilot. ${signInRemedy()}`);
  }

  /** What GitHub Copilot offers to whoever is signed in. */
  async models(signal?: AbortSignal): Promise<ModelInfo[]> {
    await this.account(signal);
    return this.#ask("list its models", (client) => client.listModels(), signal);
  }

  /** Lets a cleanup go on in the background. `close` waits for it. What it fails to remove is swept up later. */
  finishBeforeClose(cleanup: Promise<void>): void {
    this.#cleanups = Promise.allSettled([this.#cleanups, cleanup]).then(() => {});
  }

  async close(): Promise<void> {
    const runtime = this.#runtime;
    this.#runtime = undefined;
    await runtime?.kill();
    await Promise.all([this.#cleanups, removeOrphanedFolders()]);
  }

  async #ask<T>(
    what: string,
    question: (client: CopilotClient) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const client = await this.client(signal);
    try {
      return await withDeadline(question(client), signal);
    } catch (error) {
      signal?.throwIfAborted();
      throw new UserError(
        mask(`GitHub Copilot could not ${what}: ${messageOf(error)}\nCheck the network. ${signInRemedy()}`),
      );
    }
  }
}
