import type { Server } from "node:http";
import { createHttpProxyServer } from "@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js";
import { resolveParentProxy } from "@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js";
import { createResolvedAddressGuard } from "@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js";

/** An HTTP proxy to the hosts that are admitted. An IPv6 address is asked about in brackets. */
export function httpProxy(admits: (host: string, port: number) => boolean): Server {
  // The guard refuses an allowed name that resolves to this machine or to a cloud's metadata service.
  const guard = createResolvedAddressGuard();
  return createHttpProxyServer({
    filter: (port, host) => admits(host.includes(":") && !host.startsWith("[") ? `[${host}]` : host, port),
    parentProxy: resolveParentProxy(),
    lookupFor: (port) => guard.lookupFor(port),
  });
}
