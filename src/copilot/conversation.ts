import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import type { CopilotClient, CopilotSession, SessionConfigBase, Tool as SdkTool } from "@github/copilot-sdk";
import type { Conversation, ConversationSetup, Ending, Tool } from "../agent/backend.ts";
import { mask } from "../shell/secrets.ts";
import { makeTempFolder } from "../shell/temp-folder.ts";
import { messageOf, UserError } from "../user-error.ts";
import type { Connection } from "./connection.ts";
import { NoAnswer, withDeadline } from "./deadline.ts";
import type { RuntimeProcess } from "./runtime-process.ts";
import { Turn } from "./turn.ts";

/** Everything that the runtime would add to a request, run or keep of its own accord. */
const RUNTIME_FEATURES_OFF = {
  availableTools: ["custom:*"],
  toolSearch: { enabled: false },
  skipCustomInstructions: true,
  enableOnDemandInstructionDiscovery: false,
  enableConfigDiscovery: false,
  enableSkills: false,
  enableFileHooks: false,
  enableHostGitOperations: false,
  enableSessionStore: false,
  enableSessionTelemetry: false,
  skipEmbeddingRetrieval: true,
  embeddingCacheStorage: "in-memory",
  memory: { enabled: false },
  largeOutput: { enabled: false },
  infiniteSessions: { enabled: false },
  // The runtime opens each message with the time, which no cache would match twice.
  hooks: { onUserPromptTransformed: ({ prompt }) => ({ modifiedTransformedPrompt: prompt }) },
} satisfies SessionConfigBase;

/** The runtime can only guess what a provider's model takes, and would pay for a summary as it nears its guess. */
const NO_CONTEXT_LIMIT = {
  limits: { max_prompt_tokens: 100_000_000, max_context_window_tokens: 100_000_000 },
};

/** A session of the Copilot runtime. It outlives the runtime: a new one takes it up from disk. */
export class CopilotConversation implements Conversation {
  readonly #connection: Connection;
  readonly #setup: ConversationSetup;
  readonly #id: string;
  /** Holds a session that is not to be kept. The others lie with the user's Copilot sessions. */
  readonly #folder: string | undefined;
  #session: CopilotSession | undefined;
  /** The one that holds the session. */
  #runtime: RuntimeProcess | undefined;
  #turn: Turn | undefined;
  #lastTurnOver: Promise<unknown> | undefined;
  /** Messages that may not have reached the disk. A new runtime is sent them again. */
  #unsaved: string[] = [];

  static async open(connection: Connection, setup: ConversationSetup): Promise<Conversation> {
    if (setup.sessionId && !/^\w[\w-]{0,127}$/.test(setup.sessionId)) {
      throw new UserError(
        "That session id will not do. Use up to 128 letters, digits, dashes and underscores.",
      );
    }
    const folder = setup.sessionId ? undefined : await makeTempFolder("conversation");
    const conversation = new CopilotConversation(connection, setup, folder);
    try {
      if (!connection.provider) await connection.account(setup.signal);
      await conversation.#attach(folder === undefined);
      return conversation;
    } catch (error) {
      // After a stop, each `send` ends as aborted. After a hang, the first tries a new runtime.
      if (setup.signal.aborted || error instanceof NoAnswer) return conversation;
      await conversation.close();
      if (error instanceof UserError) throw error;
      throw new UserError(mask(`The Copilot runtime could not open a conversation: ${messageOf(error)}`));
    }
  }

  private constructor(connection: Connection, setup: ConversationSetup, folder: string | undefined) {
    this.#connection = connection;
    this.#setup = setup;
    this.#id = setup.sessionId || randomUUID();
    this.#folder = folder;
  }

  send(message: string): Promise<Ending> {
    return this.#run([message]);
  }

  retry(): Promise<Ending> {
    return this.#run([]);
  }

  /** Only a stored session is waited for, since the next conversation may resume it. */
  async close(): Promise<void> {
    if (this.#folder) this.#connection.finishBeforeClose(this.#release());
    else await this.#release();
  }

  async #release(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    const disconnected = Promise.resolve(this.#lastTurnOver).then(() => session?.disconnect());
    // This fails only when the runtime is gone, and the session with it.
    await withDeadline(disconnected, this.#setup.signal).catch(() => {});
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async #run(added: string[]): Promise<Ending> {
    const { signal } = this.#setup;
    // One that was opened ahead of its brief may have outlived its runtime.
    if (this.#runtime !== this.#connection.runtime) this.#session = undefined;
    this.#unsaved = [...this.#unsaved, ...added];
    const prompts = this.#session ? added : this.#unsaved;
    if (signal.aborted) return { kind: "aborted" };
    try {
      const session = this.#session ?? (await this.#attach(true));
      if (signal.aborted) return { kind: "aborted" };
      this.#turn = new Turn(session, this.#setup, this.#connection.provider);
      return await this.#turn.run(prompts);
    } catch (error) {
      this.#session = undefined;
      if (this.#turn?.finished) return { kind: "finished" };
      if (signal.aborted) return { kind: "aborted" };
      const message = mask(`The Copilot runtime stopped: ${messageOf(error)}`);
      return { kind: "failed", failure: { kind: "outage", message } };
    } finally {
      this.#lastTurnOver = this.#turn?.over;
      this.#turn = undefined;
    }
  }

  async #attach(mayExist: boolean): Promise<CopilotSession> {
    const client = await this.#connection.client(this.#setup.signal);
    const session = await this.#sessionIn(client, mayExist).catch(async (error: unknown) => {
      if (error instanceof NoAnswer) await this.#connection.abandon(client);
      // Another conversation may have given up on it first.
      throw (await this.#connection.isCurrent(client)) ? error : new NoAnswer();
    });
    // The first message would do this, while a person waits.
    session.rpc.tools.initializeAndValidate().catch(() => {});
    session.on("assistant.turn_start", () => this.#save(client));
    this.#session = session;
    this.#runtime = this.#connection.runtime;
    return session;
  }

  async #sessionIn(client: CopilotClient, mayExist: boolean): Promise<CopilotSession> {
    const { signal } = this.#setup;
    // A stored session lies in the user's Copilot folder, and would start the MCP servers named there.
    const servers = this.#folder ? [] : (await withDeadline(client.rpc.mcp.discover({}), signal)).servers;
    const disabledMcpServers = ["github-mcp-server", ...servers.map(({ name }) => name)];
    const config = { ...this.#config(), disabledMcpServers };
    const stored = mayExist ? await withDeadline(resume(client, this.#id, config), signal) : undefined;
    return stored ?? withDeadline(client.createSession({ ...config, sessionId: this.#id }), signal);
  }

  /** The runtime writes its history late, so a kill would take the last steps with it. */
  #save(client: CopilotClient): void {
    const saving = this.#unsaved;
    client.rpc.sessions.save({ sessionId: this.#id }).then(
      () => (this.#unsaved = this.#unsaved.filter((prompt) => !saving.includes(prompt))),
      () => {},
    );
  }

  #config(): SessionConfigBase {
    const { model, instructions, tools, streaming = true, sessionId } = this.#setup;
    const { provider } = this.#connection;
    return {
      ...RUNTIME_FEATURES_OFF,
      clientName: "copilot-ralph",
      model,
      streaming,
      provider,
      modelCapabilities: provider && !sessionId ? NO_CONTEXT_LIMIT : undefined,
      configDirectory: this.#folder,
      systemMessage: { mode: "replace", content: instructions },
      tools: tools.map((tool) => this.#sdkTool(tool)),
    };
  }

  #sdkTool({ name, description, parameters, terminal }: Tool): SdkTool {
    return {
      name,
      description,
      parameters,
      isTerminal: terminal,
      skipPermission: true,
      overridesBuiltInTool: true,
      handler: async (args, { toolCallId }) => {
        const result = await this.#turn?.runTool(toolCallId, args);
        return {
          resultType: result?.ok ? "success" : "failure",
          textResultForLlm: result?.text ?? "Not run.",
        };
      },
    };
  }
}

/** Undefined only when there is no such session: one that fails to load must not be written over. */
async function resume(
  client: CopilotClient,
  id: string,
  config: SessionConfigBase,
): Promise<CopilotSession | undefined> {
  try {
    return await client.resumeSession(id, config);
  } catch (error) {
    if (/session not found/i.test(messageOf(error))) return undefined;
    throw error;
  }
}
