import type { MayReach } from "../../agent/tools/fetch-url.ts";
import { hostAllowed, registryHosts } from "../../shell/hosts.ts";
import type { Decisions } from "./decisions.ts";
import type { Run } from "./run.ts";

/** A host that has been refused is not asked about again. */
export function mayReach(
  run: Run,
  decisions: Decisions,
  task?: string,
  onAllowed?: (host: string) => void,
): MayReach {
  const refused = new Set<string>();
  return async (host, signal) => {
    if (hostAllowed(host, await allowedHosts(run, decisions))) return true;
    if (refused.has(host)) return false;
    const answer = await run.ask({ kind: "host", task, host }, signal);
    if (answer === "always") {
      await decisions.add("hosts", [host]);
      onAllowed?.(host);
    }
    if (answer === "always" || answer === "once") return true;
    if (!signal.aborted) refused.add(host);
    run.emit({ type: "refused", task, what: host });
    return false;
  };
}

export async function allowedHosts({ settings }: Run, decisions: Decisions): Promise<string[]> {
  return [...(await registryHosts(settings.cwd)), ...settings.allowHost, ...decisions.made.hosts];
}
