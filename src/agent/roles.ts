import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { type AgentFile, readAgentFile } from "./agent-file.ts";
import { builtInAgents, personalAgents, projectAgents } from "./agent-folders.ts";
import { PROTOCOL, type RoleKind } from "./protocol.ts";

export interface Role {
  kind: RoleKind;
  name: string;
  /** The agent file's prose, then our protocol. */
  instructions: string;
  models: readonly string[];
  /** As the agent file lists them. */
  tools: readonly string[];
}

export interface Roles {
  /** RalphPlanner first. */
  planners: [Role, ...Role[]];
  executor: Role;
  /** Every one of them must pass a change. */
  reviewers: [Role, ...Role[]];
}

const NAMES: Record<RoleKind, string> = {
  planner: "RalphPlanner",
  executor: "RalphExecutor",
  reviewer: "RalphReviewer",
};

/** The roles for a project: its own agent files first, then the user's, then ours. */
export async function loadRoles(projectFolders: readonly string[]): Promise<Roles> {
  const folders = [...new Set(projectFolders)].map(projectAgents);
  const files = (await Promise.all([...folders, personalAgents(), builtInAgents].map(agentFilesIn))).flat();
  return {
    planners: [mainRole("planner", files), ...furtherRoles("planner", files)],
    executor: mainRole("executor", files),
    reviewers: [mainRole("reviewer", files), ...furtherRoles("reviewer", files)],
  };
}

export function mayRunCommands(role: Role): boolean {
  return role.tools.some((tool) => /^(execute(\/.*)?|shell|bash|\*)$/i.test(tool));
}

function mainRole(kind: RoleKind, files: readonly AgentFile[]): Role {
  const file = files.find((candidate) => nameOf(candidate).toLowerCase() === NAMES[kind].toLowerCase());
  if (!file) throw new Error(`${builtInAgents} lacks ${NAMES[kind]}.`);
  return roleFrom(kind, file);
}

function furtherRoles(kind: RoleKind, files: readonly AgentFile[]): Role[] {
  const pattern = new RegExp(`^ralph-.+-${kind}\\.agent\\.md$`, "i");
  const byName = new Map<string, Role>();
  for (const file of files.filter(({ path }) => pattern.test(basename(path)))) {
    if (!byName.has(nameOf(file))) byName.set(nameOf(file), roleFrom(kind, file));
  }
  byName.delete(NAMES[kind]);
  return [...byName.values()];
}

function roleFrom(kind: RoleKind, file: AgentFile): Role {
  const { models, tools, prose } = file;
  return { kind, name: nameOf(file), instructions: `${prose}\n\n${PROTOCOL[kind]}`, models, tools };
}

/** A file with no name in its front matter goes by its file name: `ralph-security-reviewer` is RalphSecurityReviewer. */
function nameOf({ name, path }: AgentFile): string {
  const stem = basename(path).replace(/(\.agent)?\.md$/i, "");
  return name || stem.replaceAll(/(?:^|-)(.)/g, (_dash, letter: string) => letter.toUpperCase());
}

/** Other tools' agents share these folders, and a fault in one of those must not stop a run. */
async function agentFilesIn(folder: string): Promise<AgentFile[]> {
  const names = await readdir(folder).catch(() => []);
  const files: AgentFile[] = [];
  for (const name of names.filter((entry) => /\.md$/i.test(entry)).sort()) {
    const path = join(folder, name);
    const text = await readFile(path, "utf8").catch(() => "");
    if (text && (/^ralph-/i.test(name) || /^name:\W*ralph/im.test(text)))
      files.push(await readAgentFile(path));
  }
  return files;
}
