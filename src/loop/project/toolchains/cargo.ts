import * as z from "zod";
import { has, type Inferred, type ProjectFolder, tomlIn } from "./project-folder.ts";

const workspaceSchema = z.object({ workspace: z.object({}) });

export function cargo({ cwd }: ProjectFolder): Inferred | undefined {
  if (!has(cwd, "Cargo.toml")) return undefined;
  const isWorkspace = tomlIn(cwd, "Cargo.toml", workspaceSchema) !== undefined;
  return { setup: [], checks: [isWorkspace ? "cargo test --workspace" : "cargo test"] };
}
