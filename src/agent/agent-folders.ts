import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const builtInAgents = fileURLToPath(new URL("../../agents", import.meta.url));

export function projectAgents(root: string): string {
  return join(root, ".github", "agents");
}

export function personalAgents(): string {
  return join(homedir(), ".copilot", "agents");
}
