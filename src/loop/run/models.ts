import * as l10n from "@vscode/l10n";
import {
  type AgentEvent,
  type Assignment,
  type Briefing,
  type Conclusion,
  Supervisor,
} from "../../agent/assignment.ts";
import type { Backend } from "../../agent/backend.ts";
import { Pacer } from "../../agent/pacer.ts";
import type { Role } from "../../agent/roles.ts";
import { tokensOf } from "../../agent/usage.ts";
import { excerpt } from "../../shell/excerpt.ts";
import { mask, masker } from "../../shell/secrets.ts";
import type { Happening, Speaker } from "./events.ts";
import { type End, Interrupted } from "./outcome.ts";
import type { Settings } from "./settings.ts";
import type { RunState } from "./state.ts";

const MAX_EVENT_OUTPUT_CHARS = 1500;

interface Owner {
  readonly settings: Settings;
  readonly state: RunState;
  readonly signal: AbortSignal;
  readonly host: { backend: Backend };
  emit(happening: Happening): void;
  windDown(end: End): void;
}

export type Concluded<Result> = Exclude<Conclusion<Result>, { kind: "aborted" | "failed" }>;

/** An assignment whose conversation is open, and which has cost nothing yet. */
export interface Standby<Result> {
  /** Throws Interrupted when the signal fires, or when the run can spend no more. */
  carryOut(briefing: Briefing): Promise<Concluded<Result>>;
  /** Call it whether or not the assignment was carried out. */
  close(): Promise<void>;
}

/** The models that a role may run on, best first. None means the back end's default. */
export function wantedModels(
  settings: Settings,
  role: Pick<Role, "kind" | "models">,
  backendModel?: string,
): readonly string[] {
  const chosen = settings[`${role.kind}Model`] ?? settings.model ?? backendModel;
  return chosen ? [chosen] : role.models;
}

/**
 * All that a run spends. When a budget or the provider gives out, conversations end but code goes on, so
 * that work which has been paid for still lands.
 */
export class Models {
  readonly pacer = new Pacer();
  readonly #run: Owner;
  readonly #closed = new AbortController();
  readonly #picked = new Map<string, Promise<string>>();

  constructor(run: Owner) {
    this.#run = run;
  }

  /** `override` is a task's own model, or the one to escalate to. */
  pick(role: Pick<Role, "kind" | "models">, override?: string): Promise<string> {
    const { settings, host, signal } = this.#run;
    const wanted = override ? [override] : wantedModels(settings, role, host.backend.model);
    const picked = this.#picked.get(wanted.join("\n")) ?? host.backend.pickModel(wanted, signal);
    this.#picked.set(wanted.join("\n"), picked);
    return picked;
  }

  /** Counts one more Executor conversation. Throws Interrupted when none is left. */
  beginIteration(model: string, at?: { task: string; attempt: number }): void {
    const { settings, state } = this.#run;
    this.#closed.signal.throwIfAborted();
    const { maxIterations = Infinity } = settings;
    if (state.iteration >= maxIterations) {
      this.#run.windDown({
        outcome: "limit-reached",
        reason:
          maxIterations === 1
            ? l10n.t("The limit of 1 iteration was reached.")
            : l10n.t("The limit of {0} iterations was reached.", maxIterations),
      });
      throw new Interrupted();
    }
    this.#run.emit({ type: "iteration.started", iteration: state.iteration + 1, model, ...at });
  }

  /** Throws Interrupted when the signal fires, or when the run can spend no more. */
  async carryOut<Result>(
    assignment: Assignment<Result> & Briefing,
    speaker: Speaker,
    signal: AbortSignal,
  ): Promise<Concluded<Result>> {
    this.#closed.signal.throwIfAborted();
    return this.standBy(assignment, speaker, signal).carryOut(assignment);
  }

  standBy<Result>(assignment: Assignment<Result>, speaker: Speaker, signal: AbortSignal): Standby<Result> {
    const hide = masker();
    const supervisor = new Supervisor(assignment, {
      backend: this.#run.host.backend,
      pacer: this.pacer,
      stallMs: this.#run.settings.stallTimeout,
      signal: AbortSignal.any([signal, this.#closed.signal]),
      onEvent: (event) =>
        this.#observe(
          event.type === "text" ? { ...event, text: hide(event.text) } : event,
          speaker,
          assignment.model,
        ),
    });
    return {
      carryOut: async (briefing) => this.#unlessCutShort(await supervisor.carryOut(briefing)),
      close: () => supervisor.close(),
    };
  }

  #unlessCutShort<Result>(conclusion: Conclusion<Result>): Concluded<Result> {
    if (conclusion.kind === "failed") this.#close({ outcome: "failed", reason: conclusion.failure.message });
    if (conclusion.kind === "failed" || conclusion.kind === "aborted") throw new Interrupted();
    return conclusion;
  }

  #observe(event: AgentEvent, speaker: Speaker, model: string): void {
    const { settings, state } = this.#run;
    this.#run.emit(happeningOf(event, speaker, model));
    const { maxTokens = Infinity } = settings;
    if (event.type === "usage" && tokensOf(state.usage) >= maxTokens) {
      this.#close({
        outcome: "limit-reached",
        reason: l10n.t("The limit of {0} tokens was reached.", maxTokens),
      });
    }
  }

  #close(end: End): void {
    this.#run.windDown(end);
    this.#closed.abort(new Interrupted());
  }
}

function happeningOf(event: AgentEvent, speaker: Speaker, model: string): Happening {
  switch (event.type) {
    case "text":
      return { type: "model.text", ...speaker, text: event.text };
    case "usage":
      return { type: "model.usage", ...speaker, model, usage: event.usage };
    case "tool-started":
      return { ...event, ...speaker, type: "tool.started", subject: mask(event.subject) };
    case "tool-finished": {
      const output = excerpt(event.output, MAX_EVENT_OUTPUT_CHARS);
      return { ...event, ...speaker, type: "tool.finished", subject: mask(event.subject), output };
    }
    case "waiting": {
      const until = event.forMs === undefined ? undefined : Date.now() + event.forMs;
      return {
        type: "waiting",
        task: speaker.task,
        wait: { kind: "provider", failure: event.failure, until },
      };
    }
  }
}
