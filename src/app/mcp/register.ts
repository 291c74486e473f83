import { homedir } from "node:os";
import { join } from "node:path";
import { writeFile } from "atomically";
import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import { type ConfigFile, readConfigFile } from "../../mcp/config-file.ts";
import { OUR_SERVER } from "../../mcp/listing.ts";
import { UserError } from "../../user-error.ts";

/** Copilot CLI keeps its provider's variables from the servers that it starts. These hold no secret. */
const SETTINGS = ["COPILOT_PROVIDER_TYPE", "COPILOT_PROVIDER_BASE_URL", "COPILOT_PROVIDER_WIRE_API"];
const KEYS = ["COPILOT_PROVIDER_BEARER_TOKEN", "COPILOT_PROVIDER_API_KEY", "AZURE_OPENAI_API_KEY"];
/** A key is never written to the file: the user gives it to the server in this variable. */
export const KEY_VARIABLE = "RALPH_PROVIDER_KEY";

export interface Registration {
  path: string;
  /** `kept`: there is an entry of our name that differs, and it was not to be replaced. */
  result: "written" | "current" | "kept" | "declined";
  /** Whether the entry reads the provider's key from `KEY_VARIABLE`. */
  needsKey: boolean;
}

/** Adds `copilot-ralph mcp` to Copilot CLI's servers if the user agrees. No other byte of that file changes. */
export async function registerServer(
  [command, ...args]: readonly [string, ...string[]],
  user: { agrees: (path: string) => Promise<boolean>; force: boolean },
): Promise<Registration> {
  const path = join(process.env["COPILOT_HOME"] || join(homedir(), ".copilot"), "mcp-config.json");
  const key = KEYS.find((name) => process.env[name]);
  const entry = { type: "local", command, args: [...args, "mcp"], tools: ["*"], env: environment(key) };
  const ended = (result: Registration["result"]): Registration => ({
    path,
    result,
    needsKey: key !== undefined,
  });

  const { text, root } = await readConfigFile(path);
  const found = root && findNodeAtLocation(root, ["mcpServers", OUR_SERVER]);
  if (found && JSON.stringify(getNodeValue(found)) === JSON.stringify(entry)) return ended("current");
  if (found && !user.force) return ended("kept");
  if (!(await user.agrees(path))) return ended("declined");
  // Other servers' tokens may be in it, so a new file is the user's alone. One that is there keeps its mode.
  await writeFile(path, withEntry(path, await readConfigFile(path), entry), text ? {} : { mode: 0o600 });
  return ended("written");
}

function environment(key: string | undefined): Record<string, string> {
  const settings = SETTINGS.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  return Object.fromEntries(key ? [...settings, [key, `\${${KEY_VARIABLE}:-}`]] : settings);
}

/** jsonc-parser's own edits would reformat the lines around ours. */
function withEntry(path: string, { text, root }: ConfigFile, entry: object): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const json = (value: object, depth: number): string =>
    JSON.stringify(value, undefined, indent).replaceAll("\n", eol + indent.repeat(depth));
  const added = (parent: Node, name: string, value: object, depth: number): string => {
    if (parent.type !== "object")
      throw new UserError(`${path} should hold { "mcpServers": { … } }. Mend it.`);
    const after = parent.children?.length ? "," : eol + indent.repeat(depth - 1);
    const property = `${eol}${indent.repeat(depth)}"${name}": ${json(value, depth)}${after}`;
    return text.slice(0, parent.offset + 1) + property + text.slice(parent.offset + 1);
  };

  if (!root) return `${text}${text && eol}${json({ mcpServers: { [OUR_SERVER]: entry } }, 0)}${eol}`;
  const servers = findNodeAtLocation(root, ["mcpServers"]);
  if (!servers) return added(root, "mcpServers", { [OUR_SERVER]: entry }, 1);
  const old = findNodeAtLocation(servers, [OUR_SERVER]);
  if (!old) return added(servers, OUR_SERVER, entry, 2);
  return text.slice(0, old.offset) + json(entry, 2) + text.slice(old.offset + old.length);
}
