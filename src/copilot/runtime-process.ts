import type { ChildProcess } from "node:child_process";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import type { CopilotClient } from "@github/copilot-sdk";
import { removeOrphanedFolders } from "../shell/temp-folder.ts";
import { withDeadline } from "./deadline.ts";
import type { Provider } from "./provider.ts";

const GITHUB_TOKENS = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"];
/** The runtime would read these itself, and could send one provider's key to another. */
const PROVIDER_VARIABLES = /^(COPILOT_PROVIDER_|COPILOT_MODEL$|AZURE_OPENAI_|OPENAI_|ANTHROPIC_)/;

/** One process of the Copilot runtime. */
export interface RuntimeProcess {
  /** It need not be awaited: a failure to start matters only to whoever wants the client. */
  started: Promise<CopilotClient>;
  /** Resolves when the process is gone, even if it was still starting or is frozen. */
  kill(): Promise<void>;
}

export function spawnRuntime(provider: Provider | undefined, path: string | undefined): RuntimeProcess {
  const created = createClient(provider, path);
  const started = created.then(start);
  const settled = started.catch(() => {});
  return {
    started,
    async kill() {
      // Conversations save themselves as they close, so there is nothing for a graceful stop to wait for.
      await (await created.catch(() => undefined))?.forceStop();
      await settled;
    },
  };
}

async function createClient(
  provider: Provider | undefined,
  path: string | undefined,
): Promise<CopilotClient> {
  const { CopilotClient, RuntimeConnection } = await import("@github/copilot-sdk");
  // The SDK's "empty" mode would hide a sign-in kept in the keychain, so sessions turn each feature off instead.
  return new CopilotClient({
    connection: RuntimeConnection.forStdio({ path }),
    env: environmentFor(provider),
    useLoggedInUser: !provider,
    workingDirectory: tmpdir(),
    logLevel: "none",
  });
}

async function start(client: CopilotClient): Promise<CopilotClient> {
  try {
    await Promise.all([withDeadline(client.start()), removeOrphanedFolders()]);
    letProgramExit(client);
    return client;
  } catch (error) {
    await client.forceStop();
    throw error;
  }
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
