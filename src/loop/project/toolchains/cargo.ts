import { has, type Inferred, type ProjectFolder, textIn } from "./project-folder.ts";

export function cargo({ cwd }: ProjectFolder): Inferred | undefined {
  if (!has(cwd, "Cargo.toml")) return undefined;
  const isWorkspace = /^\[workspace\]/m.test(textIn(cwd, "Cargo.toml"));
  return { setup: [], checks: [isWorkspace ? "cargo test --workspace" : "cargo test"] };
}
