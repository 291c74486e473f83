import { UserError } from "../user-error.ts";

const TIMEOUT_MS = 30_000;
const TIMEOUT_AFTER_STOP_MS = 800;

export class NoAnswer extends UserError {
  constructor() {
    super("The Copilot runtime gave no answer.");
  }
}

/** Bounds a wait for the runtime, tightly after a stop. Its timer keeps the program alive, as the runtime does not. */
export function withDeadline<T>(request: Promise<T>, signal?: AbortSignal): Promise<T> {
  let giveUp = (): void => {};
  const timers = [setTimeout(() => giveUp(), TIMEOUT_MS)];
  const shorten = (): void => void timers.push(setTimeout(() => giveUp(), TIMEOUT_AFTER_STOP_MS));
  return new Promise<T>((resolve, reject) => {
    giveUp = () => reject(signal?.aborted ? signal.reason : new NoAnswer());
    request.then(resolve, reject);
    signal?.addEventListener("abort", shorten);
    if (signal?.aborted) shorten();
  }).finally(() => {
    timers.forEach(clearTimeout);
    signal?.removeEventListener("abort", shorten);
  });
}
