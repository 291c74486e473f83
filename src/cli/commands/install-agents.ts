import { type Installed, installAgents, personalAgents, projectAgents } from "../../app/install-agents.ts";
import { workingFolder } from "../../app/settings.ts";
import type { Invocation } from "../invocation.ts";
import type { Output } from "../terminal/output.ts";
import { prompt } from "../terminal/prompt.ts";

const WORDS: Record<Installed["result"], (path: string) => string> = {
  written: (path) => `Wrote ${path}`,
  current: (path) => `Already current: ${path}`,
  kept: (path) => `Kept your changes to ${path}. --force replaces them.`,
};

export async function perform({ flags, output }: Invocation<{ global: boolean }>): Promise<number> {
  const folder = flags.global ? personalAgents() : projectAgents(workingFolder(flags.workingDir));
  const installed = await installAgents(folder, async (path) => flags.force ?? mayReplace(output, path));
  output.answer(
    { installed },
    installed.map(({ path, result }) => WORDS[result](path)),
  );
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
