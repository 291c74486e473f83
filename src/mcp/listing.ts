/** The name under which `copilot-ralph mcp` is registered, and by which agent files list its tools. */
export const OUR_SERVER = "copilot-ralph";

/** Agent files name the tool sets of VS Code and Copilot, and our own tools, in the same `set/tool` form. */
const NO_SERVER =
  /^(agent|edit|execute|new|read|run(Commands|Notebooks|Tasks)|search|todos?|vscode|web|copilot-ralph(\.copilot-ralph)?)$/i;

/** The servers in an agent file's `tools`, sorted, each with the tools listed for it. `*` stands for all. */
export function listedServers(tools: readonly string[]): Map<string, string[]> {
  const listed = new Map<string, string[]>();
  for (const entry of tools.toSorted()) {
    // A server from the MCP registry has a slash in its own name.
    const [, server, tool] = /^(.+)\/([^/]+)$/.exec(entry.trim()) ?? [];
    if (server && tool && !NO_SERVER.test(server)) listed.set(server, [...(listed.get(server) ?? []), tool]);
  }
  return listed;
}
