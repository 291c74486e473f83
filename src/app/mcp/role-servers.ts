import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Role } from "../../agent/roles.ts";
import type { ServerTools } from "../../agent/tools/tool.ts";
import type { ProjectFolder } from "../../loop/project/toolchains.ts";
import type { Decisions } from "../../loop/run/decisions.ts";
import type { FurtherTools, Project } from "../../loop/run/further-tools.ts";
import type { Run } from "../../loop/run/run.ts";
import { Connection } from "../../mcp/connection.ts";
import { type Definition, describeDefinition, findDefinition, fingerprintOf } from "../../mcp/definitions.ts";
import { launchOf } from "../../mcp/launch.ts";
import { listedServers } from "../../mcp/listing.ts";
import { toolFrom } from "../../mcp/tools.ts";
import { messageOf, UserError } from "../../user-error.ts";

/** A request takes 128 tools, and the rest are kept for our own. */
const MAX_TOOLS = 112;

/** A server that the user has allowed, and tools of it. */
interface AllowedServer {
  definition: Definition;
  checkout: string;
  tools: Tool[];
}

/** The MCP servers of one run's roles. Each conversation gets processes of its own, if it calls on them. */
export class RoleServers implements FurtherTools {
  readonly #run: Run;
  readonly #byServer = new Map<string, AllowedServer | undefined>();
  readonly #byRole = new Map<string, AllowedServer[]>();

  constructor(run: Run) {
    this.#run = run;
  }

  async admit(roles: readonly Role[], project: Project): Promise<void> {
    for (const role of roles.filter(({ name }) => !this.#byRole.has(name))) {
      const servers: AllowedServer[] = [];
      for (const [name, listed] of listedServers(role.tools)) {
        if (!this.#byServer.has(name)) this.#byServer.set(name, await this.#open(name, roles, project));
        const allowed = this.#byServer.get(name);
        if (allowed) servers.push({ ...allowed, tools: this.#choose(role, listed, allowed) });
      }
      requireFewEnough(role, servers);
      this.#byRole.set(role.name, servers);
    }
  }

  lend(role: Role, { root }: ProjectFolder): ServerTools {
    const lent = (this.#byRole.get(role.name) ?? []).map((allowed) => ({
      ...allowed,
      connection: this.#connect(allowed, root),
    }));
    return {
      tools: lent.flatMap(({ definition, tools, connection }) =>
        tools.map((tool) => toolFrom(definition.name, tool, connection)),
      ),
      async end() {
        await Promise.all(lent.map(({ connection }) => connection.close()));
      },
    };
  }

  async #open(
    name: string,
    roles: readonly Role[],
    { checkout, place, decisions }: Project,
  ): Promise<AllowedServer | undefined> {
    const users = roles.filter(({ tools }) => listedServers(tools).has(name)).map((role) => role.name);
    const definition = await findDefinition(name, [checkout.cwd, checkout.root]);
    if (!definition) {
      this.#notice(
        `${users.join(", ")} will do without ${name}: neither .vscode/mcp.json nor .mcp.json has such a server.`,
      );
      return undefined;
    }
    if (!(await this.#isAllowed(definition, users, decisions))) {
      this.#run.emit({
        type: "refused",
        what: `The MCP server ${name} was not started. To allow it: --allow-mcp ${name}`,
      });
      return undefined;
    }
    const server = { definition, checkout: checkout.root };
    return { ...server, tools: await this.#toolsOf(server, place) };
  }

  async #isAllowed(definition: Definition, roles: string[], decisions: Decisions): Promise<boolean> {
    const { name: server, file, entry } = definition;
    const fingerprint = fingerprintOf(definition);
    if (this.#run.settings.allowMcp.includes(server) || decisions.made.servers.includes(fingerprint))
      return true;
    const remote = "url" in entry;
    const answer = await this.#run.ask({
      kind: "mcp-server",
      server,
      roles,
      file,
      remote,
      definition: describeDefinition(definition),
    });
    this.#run.signal.throwIfAborted();
    if (answer === "yes") await decisions.add("servers", [fingerprint]);
    return answer === "yes";
  }

  /** Starts it once, which also proves that it can be started. */
  async #toolsOf(server: Omit<AllowedServer, "tools">, { root }: ProjectFolder): Promise<Tool[]> {
    const connection = this.#connect(server, root);
    try {
      const byName = new Map((await connection.tools(this.#run.signal)).map((tool) => [tool.name, tool]));
      return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      this.#run.signal.throwIfAborted();
      throw new UserError(
        `${messageOf(error)}\nMend it in ${server.definition.file}, or take it out of the agent file.`,
      );
    } finally {
      await connection.close();
    }
  }

  /** The Planner works in the user's checkout, so `*` gives it only the tools that say that they only read. */
  #choose({ kind, name }: Role, listed: readonly string[], { definition, tools }: AllowedServer): Tool[] {
    const inWildcard = (tool: Tool): boolean => kind !== "planner" || tool.annotations?.readOnlyHint === true;
    const chosen = tools.filter(
      (tool) => listed.includes(tool.name) || (listed.includes("*") && inWildcard(tool)),
    );
    const missing = listed.filter((each) => each !== "*" && !tools.some((tool) => tool.name === each));
    const remarks = [
      `${name} has ${chosen.length} of the ${tools.length} tools of the MCP server ${definition.name}.`,
      listed.includes("*") &&
        chosen.length < tools.length &&
        "The rest may write, so it gets them only by name.",
      missing.length > 0 &&
        `There is no ${missing.join(", ")} among ${tools.map((tool) => tool.name).join(", ")}.`,
    ];
    this.#notice(remarks.filter(Boolean).join(" "));
    return chosen;
  }

  #connect({ definition, checkout }: Omit<AllowedServer, "tools">, workspace: string): Connection {
    return new Connection(
      definition.name,
      () => launchOf(definition, { checkout, workspace }),
      this.#run.settings.stallTimeout,
    );
  }

  #notice(message: string): void {
    this.#run.emit({ type: "run.notice", message });
  }
}

function requireFewEnough(role: Role, servers: readonly AllowedServer[]): void {
  const count = servers.flatMap(({ tools }) => tools).length;
  if (count <= MAX_TOOLS) return;
  throw new UserError(
    `${role.name} lists ${count} tools of MCP servers, and a model can take ${MAX_TOOLS}. In its agent file, list those that it needs as server/tool.`,
  );
}
