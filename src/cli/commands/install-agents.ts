import { type Installed, installAgents, personalAgents, projectAgents } from "../../app/install-agents.ts";
import { workingFolder } from "../../app/settings.ts";
import { UserError } from "../../user-error.ts";
import type { Invocation } from "../invocation.ts";
import { offerRegistration, registrationLines } from "../register-server.ts";
import type { Output } from "../terminal/output.ts";
import { prompt } from "../terminal/prompt.ts";

const WORDS: Record<Installed["result"], (path: string) => string> = {
  written: (path) => `Wrote ${path}`,
  current: (path) => `Already current: ${path}`,
  kept: (path) => `Kept your changes to ${path}. --force replaces them.`,
};

export async function perform({
  flags,
  output,
}: Invocation<{ global: boolean; mcp: boolean }>): Promise<number> {
  if (flags.mcp && !flags.global)
    throw new UserError("--mcp registers Ralph for every project. Give --global too.");
  const folder = flags.global ? personalAgents() : projectAgents(workingFolder(flags.workingDir));
  const installed = await installAgents(folder, async (path) => flags.force ?? mayReplace(output, path));
  const mcp = flags.global ? await offerRegistration(output, flags) : undefined;
  const lines = installed.map(({ path, result }) => WORDS[result](path));
  output.answer({ installed, mcp }, mcp ? [...lines, ...registrationLines(mcp)] : lines);
  return 0;
}

async function mayReplace(output: Output, path: string): Promise<boolean> {
  const choices = [
    { answer: "yes", label: "Replace It" },
    { answer: "no", label: "Keep Mine" },
  ];
  return (
    output.attended &&
    (await prompt(output, { text: `You have changed ${path}. Replace it?`, choices })) === "yes"
  );
}
