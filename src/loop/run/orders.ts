import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeFile } from "atomically";
import * as z from "zod";

const POLL_MS = 200;

const orderSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("stop") }),
  /** Ends the run after the tasks under way. */
  z.object({ type: z.literal("pause") }),
  /** For one task, or for all that are under way. */
  z.object({ type: z.literal("hint"), text: z.string(), task: z.string().optional() }),
  z.object({ type: z.literal("skip"), task: z.string() }),
  z.object({ type: z.literal("retry"), task: z.string(), note: z.string().optional() }),
  z.object({ type: z.literal("answer"), question: z.string(), answer: z.string() }),
]);

/** What a person tells a run that is under way. `task` is a task's key. */
export type Order = z.infer<typeof orderSchema>;

/** Leaves an order for a run in another process. */
export async function postOrder(stateDir: string, runId: string, order: Order): Promise<void> {
  const name = `${runId}-${Date.now()}-${randomUUID()}.json`;
  await writeFile(join(inboxOf(stateDir), name), JSON.stringify(order));
}

/** Delivers this run's orders, oldest first, until the returned function is called. */
export async function watchInbox(
  stateDir: string,
  runId: string,
  deliver: (order: Order) => void,
): Promise<() => void> {
  const inbox = inboxOf(stateDir);
  await mkdir(inbox, { recursive: true });
  let collecting = Promise.resolve();
  const collect = async (): Promise<void> => {
    for (const name of (await readdir(inbox)).filter((entry) => entry.endsWith(".json")).sort()) {
      const text = await readFile(join(inbox, name), "utf8");
      await rm(join(inbox, name));
      if (name.startsWith(runId)) deliver(orderSchema.parse(JSON.parse(text)));
    }
  };
  const timer = setInterval(() => void (collecting = collecting.then(collect).catch(() => {})), POLL_MS);
  return () => clearInterval(timer);
}

function inboxOf(stateDir: string): string {
  return join(stateDir, "inbox");
}
