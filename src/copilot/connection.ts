import type { ChildProcess } from "node:child_process";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import type { CopilotClient, ModelInfo } from "@github/copilot-sdk";
import { mask } from "../shell/secrets.ts";
import { messageOf, UserError } from "../user-error.ts";
import { SIGN_IN_REMEDY } from "./failure.ts";
import type { Provider } from "./provider.ts";
import { removeOrphanedFolders } from "../shell/temp-folder.ts";

const GITHUB_TOKENS = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"];
/** The runtime would read these itself, and could send one provider's key to another. */
const PROVIDER_VARIABLES = /^(COPILOT_PROVIDER_|COPILOT_MODEL$|AZURE_OPENAI_|OPENAI_|ANTHROPIC_)/;
const PATIENCE_MS = 30_000;
const GRACE_MS = 800;

/** The Copilot runtime's process: started on demand, and again when it has died. */
export class Connection {
  readonly provider: Provider | undefined;
  readonly #path: string | undefined;
  #client: Promise<CopilotClient> | undefined;
  /** Set until the runtime has started, which a frozen one never does. */
  #unstarted: CopilotClient | undefined;

  constructor(provider: Provider | undefined, path: string | undefined) {
    this.provider = provider;
    this.#path = path && resolve(path);
  }

  /** A runtime that answers. Throws a UserError when there is none to be had. */
  async client(signal?: AbortSignal): Promise<CopilotClient> {
    const known = this.#client;
    const starting = (this.#client ??= this.#start());
    try {
      const client = await answered(starting, signal);
      await answered(client.ping(), signal);
      return client;
    } catch (error) {
      signal?.throwIfAborted();
      if (this.#client === starting) await this.close();
      if (known) return this.client(signal);
      throw new UserError(
        mask(
          `The Copilot runtime did not start: ${messageOf(error)}\nInstall copilot-ralph again with its optional dependencies, or set COPILOT_CLI_PATH to a Copilot CLI.`,
        ),
      );
    }
  }

  /** Who is signed in to GitHub Copilot. Throws a UserError when nobody is. */
  async account(signal?: AbortSignal): Promise<string> {
    if (process.env.COPILOT_OFFLINE === "true") {
      throw new UserError(
        "COPILOT_OFFLINE is set, so GitHub Copilot is out of reach. Unset it and sign in, or set a provider with --base-url or COPILOT_PROVIDER_BASE_URL.",
      );
    }
    const status = await this.#ask("check the sign-in", (client) => client.getAuthStatus(), signal);
    if (status.isAuthenticated) return status.login ?? "the owner of the token";
    throw new UserError(`You are not signed in to GitHub Copilot. ${SIGN_IN_REMEDY}`);
  }

  /** What GitHub Copilot offers to whoever is signed in. */
  async models(signal?: AbortSignal): Promise<ModelInfo[]> {
    await this.account(signal);
    return this.#ask("list its models", (client) => client.listModels(), signal);
  }

  async close(): Promise<void> {
    const closing = this.#client;
    this.#client = undefined;
    await this.#unstarted?.forceStop();
    // Conversations save themselves as they close, so there is nothing for a graceful stop to wait for.
    await (await closing?.catch(() => undefined))?.forceStop();
    await removeOrphanedFolders();
  }

  async #ask<T>(
    what: string,
    question: (client: CopilotClient) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const client = await this.client(signal);
    try {
      return await answered(question(client), signal);
    } catch (error) {
      signal?.throwIfAborted();
      throw new UserError(
        mask(`GitHub Copilot could not ${what}: ${messageOf(error)}\nCheck the network. ${SIGN_IN_REMEDY}`),
      );
    }
  }

  async #start(): Promise<CopilotClient> {
    const { CopilotClient, RuntimeConnection } = await import("@github/copilot-sdk");
    // The SDK's "empty" mode would hide a sign-in kept in the keychain, so sessions turn each feature off instead.
    const client = new CopilotClient({
      connection: RuntimeConnection.forStdio({ path: this.#path }),
      env: environmentFor(this.provider),
      useLoggedInUser: !this.provider,
      workingDirectory: tmpdir(),
      logLevel: "none",
    });
    this.#unstarted = client;
    try {
      await Promise.all([answered(client.start()), removeOrphanedFolders()]);
    } catch (error) {
      await client.forceStop();
      throw error;
    } finally {
      if (this.#unstarted === client) this.#unstarted = undefined;
    }
    letProgramExit(client);
    return client;
  }
}

/** Bounds a wait for the runtime, tightly after a stop. Its timer keeps the program alive, as the runtime does not. */
export function answered<T>(request: Promise<T>, signal?: AbortSignal): Promise<T> {
  let giveUp = (): void => {};
  const timers = [setTimeout(() => giveUp(), PATIENCE_MS)];
  const hurry = (): void => void timers.push(setTimeout(() => giveUp(), GRACE_MS));
  return new Promise<T>((resolve, reject) => {
    giveUp = () =>
      reject(signal?.aborted ? signal.reason : new UserError("The Copilot runtime gave no answer."));
    request.then(resolve, reject);
    signal?.addEventListener("abort", hurry);
    if (signal?.aborted) hurry();
  }).finally(() => {
    timers.forEach(clearTimeout);
    signal?.removeEventListener("abort", hurry);
  });
}

function environmentFor(provider: Provider | undefined): NodeJS.ProcessEnv {
  const hidden = (name: string): boolean =>
    PROVIDER_VARIABLES.test(name) || (provider !== undefined && GITHUB_TOKENS.includes(name));
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !hidden(name)));
  return provider ? { ...env, COPILOT_OFFLINE: "true", COPILOT_DISABLE_KEYTAR: "1" } : env;
}

/** The SDK has no public way to do this. The runtime ends by itself when its input closes, however we exit. */
function letProgramExit(client: CopilotClient): void {
  const child: ChildProcess = client["cliProcess"];
  clearTimeout(client["cliStartTimeout"]);
  child.unref();
  for (const pipe of child.stdio) if (pipe instanceof Socket) pipe.unref();
}
