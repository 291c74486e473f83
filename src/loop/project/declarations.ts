import { posix } from "node:path";
import { parsePackage } from "./manifest.ts";
import { NODE_LOCKFILES } from "./toolchains/node-project.ts";
import { textIn } from "./toolchains/project-folder.ts";

const MANIFEST =
  /(^|\/)(package\.json|pnpm-workspace\.yaml|deno\.jsonc?|pyproject\.toml|setup\.(py|cfg)|requirements([\w.-]*|\/[\w.-]+)\.txt|Pipfile|Cargo\.toml|go\.(mod|work)|pom\.xml|build\.gradle(\.kts)?|Gemfile|composer\.json|CMakeLists\.txt|mix\.exs|[^/]+\.(sln|csproj))$/;
const OTHER_LOCKFILE = /^(go\.sum|(uv|poetry|Pipfile|Cargo|Gemfile|composer|deno|mix)\.lock)$/;
const PACKAGE_FIELDS =
  "name dependencies devDependencies optionalDependencies peerDependencies overrides resolutions".split(" ");
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

export function isManifest(path: string): boolean {
  return MANIFEST.test(path);
}

export function isLockfile(path: string): boolean {
  const name = posix.basename(path);
  return Object.hasOwn(NODE_LOCKFILES, name) || OTHER_LOCKFILE.test(name);
}

/** The part of a manifest or a lockfile that decides what an install does. */
export function declaredIn(folder: string, path: string): string {
  const text = textIn(folder, path).replaceAll("\r", "");
  const manifest = posix.basename(path) === "package.json" && parsePackage(text);
  if (!manifest) return text;
  // npm sorts the dependencies whenever it writes the file.
  const fields = PACKAGE_FIELDS.map((field) => Object.entries(manifest[field] ?? {}).sort(byName));
  return JSON.stringify([fields, INSTALL_SCRIPTS.map((name) => manifest.scripts[name])]);
}

function byName([a]: [string, unknown], [b]: [string, unknown]): number {
  return a.localeCompare(b);
}
