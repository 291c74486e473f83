import { has, type Inferred, type Place, textIn } from "./place.ts";

export function cargo({ cwd }: Place): Inferred | undefined {
  if (!has(cwd, "Cargo.toml")) return undefined;
  const isWorkspace = /^\[workspace\]/m.test(textIn(cwd, "Cargo.toml"));
  return { setup: [], checks: [isWorkspace ? "cargo test --workspace" : "cargo test"] };
}
