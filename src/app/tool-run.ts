import { randomBytes } from "node:crypto";
import type { RunState } from "../loop/run/state.ts";
import type { RunHandle } from "./runs.ts";
import type { SteeredRun } from "./wording/open-questions.ts";

export interface ToolRun extends SteeredRun {
  readonly kind: "plan" | "start" | "run" | "review";
}

/** A run of this process. */
export function ownRun(kind: ToolRun["kind"], handle: RunHandle): ToolRun {
  return { id: newId(), kind, state: handle.state, steer: async (order) => handle.steer(order) };
}

/** The run that another process has in this folder, as its journal shows it. */
export function followedRun(cwd: string, state: RunState): ToolRun {
  return {
    id: newId(),
    kind: "start",
    state,
    async steer(order) {
      const { sendOrder } = await import("./steering.ts");
      await sendOrder(cwd, order);
    },
  };
}

function newId(): string {
  return randomBytes(4).toString("hex");
}
