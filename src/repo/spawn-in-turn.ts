import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import { setImmediate as nextTurn } from "node:timers/promises";

/** About as many as the Copilot SDK needs for one reply, at a message a turn. Idle turns cost next to nothing. */
const TURNS_OF_REST = 32;

let rested: Promise<unknown> = Promise.resolve();

/**
 * Starting a process blocks this one for some milliseconds, so they start one at a time, with a rest after each.
 * In a burst they would hold up an editor, and every conversation.
 */
export function spawnInTurn(program: string, args: string[], options: SpawnOptions): Promise<ChildProcess> {
  const started = rested.then(() => spawn(program, args, options));
  rested = started.then(rest, rest);
  return started;
}

async function rest(): Promise<void> {
  for (let turn = 0; turn < TURNS_OF_REST; turn++) await nextTurn();
}
