import { setImmediate as nextTurn } from "node:timers/promises";
import { clip } from "../shell/clip.ts";
import { mask } from "../shell/secrets.ts";
import { messageOf } from "../user-error.ts";
import type { Assignment, Briefing, ModelAccess } from "./assignment.ts";
import type { Tool, ToolResult } from "./backend.ts";
import type { Sender } from "./sender.ts";
import { defineTool, type TerminalTool, type ToolDefinition } from "./tools/tool.ts";
import type { WorkLimits } from "./work-limits.ts";
import type { WorkLog } from "./work-log.ts";

const MAX_RESULT_CHARS = 50_000;
const REPEAT_WARNING = "You have made this call before. Try something else, or finish.";

/** An assignment's tools as a back end gets them: each call is counted, told, masked and logged, and none throws. */
export class Toolbox<Result> {
  /** What the terminal tool has accepted. */
  submitted: { result: Result } | undefined;
  beforeTools: Briefing["beforeTools"];
  readonly #assignment: Assignment<Result>;
  readonly #access: ModelAccess;
  readonly #sender: Sender;
  readonly #limits: WorkLimits;
  readonly #log: WorkLog;

  constructor(
    assignment: Assignment<Result>,
    access: ModelAccess,
    sender: Sender,
    limits: WorkLimits,
    log: WorkLog,
  ) {
    this.#assignment = assignment;
    this.#access = access;
    this.#sender = sender;
    this.#limits = limits;
    this.#log = log;
  }

  /** The tools of one conversation. `shedding` is aborted when its old output has grown too heavy. */
  toolsFor(room: number, shedding: AbortController): Tool[] {
    const { tools, serverTools, terminal, sheds } = this.#assignment;
    const bind = (definition: ToolDefinition, isTerminal: boolean): Tool => {
      const { name, description, parameters } = definition;
      const run = async (args: unknown): Promise<ToolResult> => {
        const isNew = this.#limits.called(name, args);
        const result = await this.#call(definition, args, Math.floor(MAX_RESULT_CHARS * room));
        if (isTerminal && result.ok) return result;
        if (isNew && sheds && this.#log.isHeavy) await this.#shed(shedding);
        return this.#handBack(result);
      };
      return { name, description, parameters, terminal: isTerminal, run };
    };
    const ordinary = [...tools, ...(serverTools?.tools ?? [])].map((tool) => bind(tool, false));
    return terminal ? [...ordinary, bind(this.#define(terminal), true)] : ordinary;
  }

  #define(terminal: TerminalTool<Result>): ToolDefinition {
    return defineTool({
      ...terminal,
      subject: () => "",
      run: async (result) => {
        const news = this.#assignment.news?.();
        if (news) throw new Error(`Not yet. Read this, act on it, and call again.\n${news}`);
        const faults = (await terminal.faults?.(result)) ?? [];
        if (faults.length > 0) throw new Error(`Mend this, and call again:\n- ${faults.join("\n- ")}`);
        this.submitted = { result };
        return "Received.";
      },
    });
  }

  async #call(definition: ToolDefinition, args: unknown, maxChars: number): Promise<ToolResult> {
    const { signal, onEvent } = this.#access;
    const tool = definition.name;
    let subject = "";
    let result: ToolResult;
    try {
      const call = definition.prepare(args);
      subject = call.subject;
      onEvent({ type: "tool-started", tool, subject });
      if (tool !== this.#assignment.terminal?.name) await this.beforeTools?.();
      const given = await call.run({ signal, maxChars });
      result = typeof given === "string" ? { ok: true, text: given } : given;
    } catch (error) {
      result = { ok: false, text: clip(messageOf(error), maxChars) };
    }
    result = { ok: result.ok, text: mask(result.text) };
    this.#log.called(tool, subject, result, args);
    onEvent({ type: "tool-finished", tool, subject, ok: result.ok, output: result.text });
    return result;
  }

  /** The back end is given a turn to hear of it, or the result would set off one more request. */
  async #shed(shedding: AbortController): Promise<void> {
    this.#limits.forget("read_file");
    shedding.abort();
    await nextTurn();
  }

  /** A result sets off the next request, so this is where another conversation's rate limit is waited out. */
  async #handBack({ ok, text }: ToolResult): Promise<ToolResult> {
    await this.#sender.ready();
    const parts = [text, this.#limits.circling && REPEAT_WARNING, this.#assignment.news?.()];
    return { ok, text: parts.filter(Boolean).join("\n\n") };
  }
}
