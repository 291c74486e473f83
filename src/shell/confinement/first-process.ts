import type { Address } from "../hosts.ts";
import { quote } from "../quote.ts";

/** Where the runtime's proxy variables point, inside the jail. */
const proxyPort = 3128;

interface Network {
  socat: string;
  /** The gateway's. */
  socket: string;
  /** Allowed ports of this machine, such as a registry's or a database's. Each gets the same port in the jail. */
  services: Address[];
}

/**
 * Bash source for process 1 of a Linux jail. It relays the gateway to the jail's loopback, runs the script, and exits
 * with its code, whereupon the kernel ends every other process there. When its input closes, it kills the script, as
 * soon as there is one. A script that does away with that watcher is still ended with bubblewrap.
 */
export function firstProcess(script: string, { socat, socket, services }: Network): string {
  const relays = [
    { port: proxyPort, to: `UNIX-CONNECT:${socket}` },
    ...services.map(({ name, port }) => ({
      port,
      to: `PROXY:127.0.0.1:${name}:${port},proxyport=${proxyPort}`,
    })),
  ];
  const starts = relays.map(
    ({ port, to }) => `relay ${quote(socat)} -d -d TCP-LISTEN:${port},fork,reuseaddr ${quote(to)}`,
  );
  // A quick command would be refused by a relay that does not listen yet. One that cannot listen ends its log.
  // After that nobody may hold a log open, or it would fill up and block its relay.
  return `
exec 3<&0 </dev/null 2>/dev/null
{ trap '' HUP INT TERM; read -r _ <&3; while :; do kill -KILL -1; done; } &
exec 3<&-
relay() {
  exec {log}< <(
    for other in "\${logs[@]}"; do exec {other}<&-; done
    trap '' PIPE
    exec "$@" 2>&1 >/dev/null
  )
  logs+=("$log")
}
logs=()
${starts.join("\n")}
for log in "\${logs[@]}"; do
  while read -r -u "$log" line && [[ $line != *"listening on"* ]]; do :; done
  exec {log}<&-
done
(
export RSYNC_PROXY=localhost:${proxyPort}
${script}
) 2>&1
exit`;
}
