import { hash } from "node:crypto";
import { join, resolve } from "node:path";
import { findNodeAtLocation, getNodeValue } from "jsonc-parser";
import * as z from "zod";
import { variablesIn } from "../shell/env-file.ts";
import { quote } from "../shell/quote.ts";
import { UserError } from "../user-error.ts";
import { readConfigFile, readConfigText } from "./config-file.ts";
import { expand, type Origin, withoutToken } from "./variables.ts";

const SOURCES = [
  { file: ".vscode/mcp.json", key: "servers", bareVariables: false },
  { file: ".mcp.json", key: "mcpServers", bareVariables: true },
];

const variables = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));

const program = z.object({
  type: z.enum(["stdio", "local"]).optional(),
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  cwd: z.string().optional(),
  env: variables.default({}),
  envFile: z.string().optional(),
});

const service = z.object({
  type: z.enum(["http", "streamable-http"], "Only stdio and streamable HTTP servers can be used.").optional(),
  url: z.string(),
  headers: variables.default({}),
});

export type Program = z.infer<typeof program>;
export type Service = z.infer<typeof service>;

/** A server as the user's checkout defines it, with its variables not yet filled in. */
export interface Definition extends Origin {
  entry: Program | Service;
  /** What its `envFile` holds. Undefined when it names none, or none is there. */
  fileEnv: Record<string, string> | undefined;
}

/** The first definition of this name in these folders of the user's checkout. */
export async function findDefinition(
  name: string,
  folders: readonly string[],
): Promise<Definition | undefined> {
  for (const folder of folders) {
    for (const { file, key, bareVariables } of SOURCES) {
      const { root } = await readConfigFile(join(folder, file));
      const node = root && findNodeAtLocation(root, [key, name]);
      if (node) return definitionOf({ name, folder, file, bareVariables }, getNodeValue(node));
    }
  }
  return undefined;
}

/** Changes whenever the definition does, so that consent to one is not consent to another. */
export function fingerprintOf({ name, folder, entry, fileEnv }: Definition): string {
  return `${name} ${hash("sha256", JSON.stringify([folder, entry, fileEnv]))}`;
}

/** All that decides what will run or be reached, a line each, for the person who is asked to allow it. */
export function describeDefinition({ entry }: Definition): string[] {
  const pairs = (values: Record<string, string>, joint: string): string[] =>
    Object.entries(values).map(([name, value]) => name + joint + withoutToken(name, value));
  if ("url" in entry) return [entry.url, ...pairs(entry.headers, ": ")];
  const { command, args, env, cwd, envFile } = entry;
  const places = { ...(cwd && { cwd }), ...(envFile && { envFile }) };
  return [[command, ...args].map(quote).join(" "), ...pairs(env, "="), ...pairs(places, ": ")];
}

async function definitionOf(origin: Origin, value: unknown): Promise<Definition> {
  const isService = typeof value === "object" && value !== null && "url" in value;
  const { data: entry, error } = (isService ? service : program).safeParse(value);
  if (!entry) {
    throw new UserError(`${origin.file}: mend the server ${origin.name}.\n${z.prettifyError(error)}`);
  }
  const fileEnv = "envFile" in entry ? await readEnvFile(origin, entry.envFile) : undefined;
  return { ...origin, entry, fileEnv };
}

async function readEnvFile(origin: Origin, path = ""): Promise<Record<string, string> | undefined> {
  const text = await readConfigText(resolve(origin.folder, expand(path, origin)));
  return text === undefined ? undefined : variablesIn(text);
}
