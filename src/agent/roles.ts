import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { textIfAny } from "../shell/files.ts";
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

const OUR_FILE = /^ralph-(.+-)?(planner|executor|reviewer)(\.agent)?\.md$/i;
const OUR_NAME = /^\W?name\W+ralph[ _-]?(planner|executor|reviewer)/im;
/** From here on, our own files speak to a chat in which no code runs the loop. */
const WITHOUT_ENGINE = /^## Without the Ralph engine\n[^]*/m;

/** The roles for a project: its own agent files first, then the user's, then ours. */
export async function loadRoles(projectFolders: readonly string[]): Promise<Roles> {
  const folders = [...new Set(projectFolders)].map(projectAgents);
  const files = (await Promise.all([...folders, personalAgents(), builtInAgents].map(agentFilesIn))).flat();
  return {
    planners: rolesOf("planner", files),
    executor: rolesOf("executor", files)[0],
    reviewers: rolesOf("reviewer", files),
  };
}

/** Copilot and VS Code have several names for the tool that runs commands. */
export function mayRunCommands(role: Role): boolean {
  return role.tools.some((tool) =>
    /^((execute|runCommands)(\/.*)?|runInTerminal|shell|bash|powershell|\*)$/i.test(tool),
  );
}

/** Names are the same whatever their case, spaces and hyphens. */
export function isSameName(a: string, b: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replaceAll(/[\s_-]/g, "");
  return plain(a) === plain(b);
}

/** The main role of this kind, then the further ones. */
function rolesOf(kind: RoleKind, files: readonly AgentFile[]): [Role, ...Role[]] {
  const namesakes = files.filter((file) => isSameName(nameOf(file), NAMES[kind]));
  const [main, builtIn] = [namesakes[0], namesakes.at(-1)];
  if (!main || !builtIn) throw new Error(`${builtInAgents} lacks ${NAMES[kind]}.`);
  const roles: [Role, ...Role[]] = [roleFrom(kind, NAMES[kind], main, builtIn)];

  const pattern = new RegExp(`^ralph-.+-${kind}\\.agent\\.md$`, "i");
  const seen = new Set([stemOf(main)]);
  for (const file of files) {
    if (!pattern.test(basename(file.path)) || seen.has(stemOf(file))) continue;
    seen.add(stemOf(file));
    // A copy of another Reviewer's file, with its name left in, is still one more that must pass.
    const isTaken = roles.some(({ name }) => isSameName(name, nameOf(file)));
    roles.push(roleFrom(kind, isTaken ? stemOf(file) : nameOf(file), file, builtIn));
  }
  return roles;
}

/** A file that is only front matter, to choose a model, keeps the built-in role's prose and tools. */
function roleFrom(kind: RoleKind, name: string, file: AgentFile, builtIn: AgentFile): Role {
  // Only our own words are taken out: what a user adds at the end of an installed copy counts.
  const prose = (file.prose || builtIn.prose).replace(WITHOUT_ENGINE.exec(builtIn.prose)?.[0] ?? "", "");
  const { tools } = file.prose || file.tools.length > 0 ? file : builtIn;
  return { kind, name, instructions: `${prose.trim()}\n\n${PROTOCOL[kind]}`, models: file.models, tools };
}

function nameOf(file: AgentFile): string {
  return file.name || stemOf(file);
}

/** `ralph-security-reviewer.agent.md` gives RalphSecurityReviewer. */
function stemOf({ path }: AgentFile): string {
  const stem = basename(path).replace(/(\.agent)?\.md$/i, "");
  return stem.replaceAll(/(?:^|-)(.)/g, (_dash, letter: string) => letter.toUpperCase());
}

/** Other tools' agents share these folders, and a fault in one of those must not stop a run. */
async function agentFilesIn(folder: string): Promise<AgentFile[]> {
  const names = await readdir(folder).catch(() => []);
  const files: AgentFile[] = [];
  for (const name of names.filter((entry) => /\.md$/i.test(entry)).sort()) {
    const path = join(folder, name);
    const text = textIfAny(path);
    if (text && (OUR_FILE.test(name) || OUR_NAME.test(text))) files.push(await readAgentFile(path));
  }
  return files;
}
