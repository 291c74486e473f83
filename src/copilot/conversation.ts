import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { CopilotSession, SessionConfigBase, Tool as SdkTool } from "@github/copilot-sdk";
import type { Conversation, ConversationSetup, Ending, Tool } from "../agent/backend.ts";
import { mask } from "../shell/secrets.ts";
import { messageOf, UserError } from "../user-error.ts";
import { answered, type Connection } from "./connection.ts";
import { Turn } from "./turn.ts";

/** Everything that the runtime would add to a request, run or keep of its own accord. */
const NOTHING_OF_ITS_OWN = {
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

/** A session of the Copilot runtime. It outlives the runtime: a new one takes it up from disk. */
export class CopilotConversation implements Conversation {
  readonly #connection: Connection;
  readonly #setup: ConversationSetup;
  readonly #id: string;
  /** Holds a session that is not to be kept. The others lie with the user's Copilot sessions. */
  readonly #folder: string | undefined;
  #session: CopilotSession | undefined;
  #turn: Turn | undefined;

  static async open(connection: Connection, setup: ConversationSetup): Promise<Conversation> {
    if (!connection.provider) await connection.account();
    const folder = setup.sessionId ? undefined : await mkdtemp(join(tmpdir(), "ralph-conversation-"));
    const conversation = new CopilotConversation(connection, setup, folder);
    try {
      await conversation.#attach(setup.sessionId !== undefined);
      return conversation;
    } catch (error) {
      await conversation.close();
      if (error instanceof UserError) throw error;
      throw new UserError(mask(`The Copilot runtime could not open a conversation: ${messageOf(error)}`));
    }
  }

  private constructor(connection: Connection, setup: ConversationSetup, folder: string | undefined) {
    this.#connection = connection;
    this.#setup = setup;
    this.#id = setup.sessionId ?? randomUUID();
    this.#folder = folder;
  }

  send(message: string): Promise<Ending> {
    return this.#run([message]);
  }

  retry(): Promise<Ending> {
    return this.#run([]);
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    // This fails only when the runtime is gone, and the session with it.
    if (session) await answered(session.disconnect()).catch(() => {});
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async #run(prompts: string[]): Promise<Ending> {
    const { signal } = this.#setup;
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
      this.#turn = undefined;
    }
  }

  async #attach(mayExist: boolean): Promise<CopilotSession> {
    const client = await this.#connection.client();
    const config = this.#config();
    const stored =
      mayExist && (await answered(client.resumeSession(this.#id, config)).catch(() => undefined));
    this.#session = stored || (await answered(client.createSession({ ...config, sessionId: this.#id })));
    return this.#session;
  }

  #config(): SessionConfigBase {
    const { model, instructions, tools, streaming = true } = this.#setup;
    return {
      ...NOTHING_OF_ITS_OWN,
      clientName: "copilot-ralph",
      model,
      streaming,
      provider: this.#connection.provider,
      configDirectory: this.#folder,
      systemMessage: { mode: "replace", content: instructions },
      tools: tools.map((tool) => this.#offer(tool)),
    };
  }

  #offer({ name, description, parameters, terminal }: Tool): SdkTool {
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
