import { existsSync, readdirSync } from "node:fs";
import { cargo } from "./toolchains/cargo.ts";
import { go } from "./toolchains/go.ts";
import { jvm } from "./toolchains/jvm.ts";
import { make } from "./toolchains/make.ts";
import { node } from "./toolchains/node.ts";
import type { Inferred, ProjectFolder } from "./toolchains/project-folder.ts";
import { python } from "./toolchains/python.ts";

export { foldersUp, type Inferred, type ProjectFolder } from "./toolchains/project-folder.ts";

const OTHER_MANIFEST =
  /^(Gemfile|composer\.json|CMakeLists\.txt|deno\.jsonc?|mix\.exs|build\.gradle.*|.*\.(sln|csproj))$/;

/** Undefined for a new project, which has no manifest yet. */
export function infer(where: ProjectFolder): Inferred | undefined {
  if (!existsSync(where.cwd)) return undefined;
  const found = [node, python, cargo, go, jvm].flatMap((toolchain) => toolchain(where) ?? []);
  const viaMake = make(where);
  if (found.length === 0) return viaMake ?? unknownToolchain(where);
  const checks = found.flatMap((each) => each.checks);
  return {
    setup: found.flatMap((each) => each.setup),
    checks: checks.length > 0 ? checks : (viaMake?.checks ?? []),
  };
}

function unknownToolchain({ cwd }: ProjectFolder): Inferred | undefined {
  return readdirSync(cwd).some((name) => OTHER_MANIFEST.test(name)) ? { setup: [], checks: [] } : undefined;
}
