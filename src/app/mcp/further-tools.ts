import type { FurtherTools } from "../../loop/run/further-tools.ts";
import type { Run } from "../../loop/run/run.ts";
import { listedServers } from "../../mcp/listing.ts";

/** MCP servers as the loop's further tools. The SDK is loaded only when a role lists a server. */
export function mcpTools(run: Run): FurtherTools {
  let servers: FurtherTools | undefined;
  return {
    async admit(roles, project) {
      if (roles.every(({ tools }) => listedServers(tools).size === 0)) return;
      const { RoleServers } = await import("./role-servers.ts");
      await (servers ??= new RoleServers(run)).admit(roles, project);
    },
    lend: (role, place) => servers?.lend(role, place),
  };
}
