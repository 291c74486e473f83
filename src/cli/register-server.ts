import { realpathSync } from "node:fs";
import { isSea } from "node:sea";
import { KEY_VARIABLE, registerServer, type Registration } from "../app/mcp/register.ts";
import { findProgram } from "../shell/programs.ts";
import { PROGRAM } from "./invocation.ts";
import type { Output } from "./terminal/output.ts";
import { confirm } from "./terminal/prompt.ts";

const WORDS: Record<Registration["result"], (path: string) => string> = {
  written: (path) => `Registered the MCP server ${PROGRAM} in ${path}`,
  current: (path) => `Already registered in ${path}`,
  kept: (path) => `Kept the entry ${PROGRAM} in ${path}, which differs. --mcp --force replaces it.`,
  declined: () =>
    "In Copilot CLI these agents need Ralph's MCP server to verify their work. --mcp registers it.",
};

/** Offers to register `copilot-ralph mcp` with Copilot CLI. `mcp` says yes in advance. */
export function offerRegistration(
  output: Output,
  { mcp, force }: { mcp?: boolean | undefined; force?: boolean | undefined },
): Promise<Registration> {
  const ask = (path: string): Promise<boolean> =>
    confirm(output, `Let these agents drive Ralph from Copilot CLI? That adds an MCP server to ${path}.`, {
      yes: "Register It",
      no: "Not Now",
    });
  return registerServer(ownCommand(), { agrees: async (path) => mcp ?? ask(path), force: force ?? false });
}

export function registrationLines({ path, result, needsKey }: Registration): string[] {
  const key = `Copilot CLI keeps your provider's key from servers. Set ${KEY_VARIABLE} to it where you start copilot.`;
  return [WORDS[result](path), ...(needsKey && result === "written" ? [key] : [])];
}

/** The bare name outlasts an upgrade of Node, unless only `npx` has put it on the PATH. */
function ownCommand(): [string, ...string[]] {
  const found = findProgram(PROGRAM);
  if (found && !found.includes("node_modules")) return [PROGRAM];
  const { execPath, argv } = process;
  return isSea() || !argv[1] ? [execPath] : [execPath, realpathSync(argv[1])];
}
