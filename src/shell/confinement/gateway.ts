import { once } from "node:events";
import { createServer, type ListenOptions, type Server, type Socket } from "node:net";
import { type Address, addressOf, hostAllowed, isLoopback } from "../hosts.ts";

const mostRefusals = 100;

/** The proxy that is a confined command's only way out. It lives in our process, and so ends with it. */
export class Gateway {
  readonly #allowed: string[];
  readonly #refused = new Set<string>();
  readonly #connections = new Set<Socket>();
  readonly #server = createServer({ allowHalfOpen: true, pauseOnConnect: true }, (socket) =>
    this.#accept(socket),
  );
  #proxy: Promise<Server> | undefined;

  constructor(allowedHosts: readonly string[]) {
    this.#allowed = [...allowedHosts];
  }

  /** Resolves with the port, unless it listens on a path. */
  async listen(where: ListenOptions): Promise<number | undefined> {
    await once(this.#server.listen(where).unref(), "listening");
    const address = this.#server.address();
    return typeof address === "object" ? address?.port : undefined;
  }

  allow(host: string): void {
    this.#allowed.push(host);
  }

  /** The hosts that were asked for and are still not allowed. */
  refused(): string[] {
    return [...this.#refused].filter((host) => !hostAllowed(host, this.#allowed));
  }

  /** The allowed ports of this machine, one address for each. */
  localServices(): Address[] {
    const local = this.#allowed
      .flatMap((host) => addressOf(host) ?? [])
      .filter(({ name, port }) => port && isLoopback(name));
    return [...new Map(local.map((address) => [address.port, address])).values()];
  }

  async close(): Promise<void> {
    for (const socket of this.#connections) socket.destroy();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  /** The proxy takes longer to load than a sandbox to start, and most runs never connect. */
  #accept(socket: Socket): void {
    this.#connections.add(socket);
    socket.on("error", () => {}).once("close", () => this.#connections.delete(socket));
    this.#proxy ??= import("./proxy.ts").then(({ httpProxy }) =>
      httpProxy((host, port) => this.#admits(host, port)),
    );
    this.#proxy.then(
      (proxy) => proxy.emit("connection", socket.resume()),
      () => socket.destroy(),
    );
  }

  #admits(host: string, port: number): boolean {
    if (hostAllowed(`${host}:${port}`, this.#allowed)) return true;
    const name = addressOf(host)?.name;
    if (name && this.#refused.size < mostRefusals)
      this.#refused.add(isLoopback(name) ? `${name}:${port}` : name);
    return false;
  }
}
