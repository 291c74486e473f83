import { once } from "node:events";
import type { Server } from "node:http";
import type { ListenOptions, Socket } from "node:net";
import { createHttpProxyServer } from "@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js";
import { resolveParentProxy } from "@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js";
import { createResolvedAddressGuard } from "@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js";
import { type Address, addressOf, hostAllowed, isLoopback } from "../hosts.ts";

const mostRefusals = 100;

/** The proxy that is a confined command's only way out. It lives in our process, and so ends with it. */
export class Gateway {
  readonly #allowed: string[];
  readonly #refused = new Set<string>();
  readonly #connections = new Set<Socket>();
  readonly #server: Server;

  constructor(allowedHosts: readonly string[]) {
    this.#allowed = [...allowedHosts];
    // The guard refuses an allowed name that resolves to this machine or to a cloud's metadata service.
    const guard = createResolvedAddressGuard();
    this.#server = createHttpProxyServer({
      filter: (port, host) =>
        this.#admits(host.includes(":") && !host.startsWith("[") ? `[${host}]` : host, port),
      parentProxy: resolveParentProxy(),
      lookupFor: (port) => guard.lookupFor(port),
    });
    this.#server.on("connection", (socket: Socket) => {
      this.#connections.add(socket.once("close", () => this.#connections.delete(socket)));
    });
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

  #admits(host: string, port: number): boolean {
    if (hostAllowed(`${host}:${port}`, this.#allowed)) return true;
    const name = addressOf(host)?.name;
    if (name && this.#refused.size < mostRefusals)
      this.#refused.add(isLoopback(name) ? `${name}:${port}` : name);
    return false;
  }
}
