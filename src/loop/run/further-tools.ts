import type { Role } from "../../agent/roles.ts";
import type { ServerTools } from "../../agent/tools/tool.ts";
import type { ProjectFolder } from "../project/toolchains.ts";
import type { Decisions } from "./decisions.ts";

/** Tools beyond our own that agent files ask for. They run outside the sandbox, so they need the user's consent. */
export interface FurtherTools {
  /** Gets consent for these roles' tools, and proves that they work. Throws a UserError when they do not. */
  admit(roles: readonly Role[], project: Project): Promise<void>;
  /** What has been admitted for a role, set to work in this place. */
  lend(role: Role, place: ProjectFolder): ServerTools | undefined;
}

export interface Project {
  /** Where the tools are defined. Never a workspace, which a model can edit. */
  checkout: ProjectFolder;
  /** Where to try them. */
  place: ProjectFolder;
  decisions: Decisions;
}
