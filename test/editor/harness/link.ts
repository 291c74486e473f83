import type { Socket } from "node:net";
import { createInterface } from "node:readline";

export type Ask = <Result = void>(method: string, ...args: unknown[]) => Promise<Result>;

/** Calls in both directions between the test process and the model extension, a line of JSON each. */
export function link(socket: Socket, methods: Record<string, (...args: never[]) => unknown>): Ask {
  const waiting = new Map<number, { resolve: (result: never) => void; reject: (error: Error) => void }>();
  const send = (message: object) => socket.write(`${JSON.stringify(message)}\n`);
  let lastId = 0;

  async function receive(line: string) {
    const { id, method, args, result, error } = JSON.parse(line);
    if (method) {
      try {
        send({ id, result: await methods[method]?.(...(args as never[])) });
      } catch (thrown) {
        send({ id, error: String(thrown) });
      }
      return;
    }
    if (error) waiting.get(id)?.reject(new Error(error));
    else waiting.get(id)?.resolve(result as never);
    waiting.delete(id);
  }

  createInterface({ input: socket.setNoDelay() })
    .on("line", (line) => void receive(line))
    .on("error", () => socket.destroy());
  socket.on("close", () => waiting.forEach(({ reject }) => reject(new Error("The other side has gone."))));

  return (method, ...args) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      send({ id: lastId, method, args });
    });
}
