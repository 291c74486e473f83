import { personalAgents, projectAgents } from "../../agent/agent-folders.ts";
import { type Installed, installAgents } from "../../app/install-agents.ts";
import { UserError } from "../../user-error.ts";
import type { Invocation } from "../invocation.ts";
import { offerRegistration, registrationLines } from "../register-server.ts";
import { confirm } from "../terminal/prompt.ts";

const WORDS: Record<Installed["result"], (path: string) => string> = {
  written: (path) => `Wrote ${path}`,
  current: (path) => `Already current: ${path}`,
  kept: (path) => `Kept your changes to ${path}. --force replaces them.`,
};

export async function perform({
  flags,
  cwd,
  output,
}: Invocation<{ global: boolean; mcp: boolean }>): Promise<number> {
  if (flags.mcp && !flags.global)
    throw new UserError("--mcp registers Ralph for every project. Give --global too.");
  const folder = flags.global ? personalAgents() : projectAgents(cwd);
  const mayReplace = async (path: string): Promise<boolean> =>
    flags.force ??
    confirm(output, `You have changed ${path}. Replace it?`, { yes: "Replace It", no: "Keep Mine" });
  const installed = await installAgents(folder, mayReplace);
  const mcp = flags.global ? await offerRegistration(output, flags) : undefined;
  const lines = installed.map(({ path, result }) => WORDS[result](path));
  output.printResult({ installed, mcp }, mcp ? [...lines, ...registrationLines(mcp)] : lines);
  return 0;
}
