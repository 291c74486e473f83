import type { Gate } from "../run/events.ts";

/** Why a change may not land. */
export interface Objection {
  kind: "objection";
  gate: Gate;
  /** One line, for a person. */
  summary: string;
  /** All that the next attempt needs to know. */
  feedback: string;
  /** The command that failed, if one did. */
  redCheck?: string;
}

export function objection(gate: Gate, summary: string, ...detail: (string | false | undefined)[]): Objection {
  return { kind: "objection", gate, summary, feedback: [summary, ...detail].filter(Boolean).join("\n\n") };
}
