import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isWithin } from "../paths.ts";
import { platform } from "../platform.ts";
import { findProgram } from "../programs.ts";

export interface Caches {
  writable: string[];
  /** Programs that were started from inside a cache, as `npx` starts us. */
  readOnly: string[];
}

/** The package caches. Those of installed tools are made, since a confined command cannot make them. */
export async function packageCaches(): Promise<Caches> {
  const byProgram = Object.entries(cachesByProgram());
  const needed = byProgram.flatMap(([program, folders]) => (findProgram(program) ? folders : []));
  // A home that cannot be written to has no caches.
  await Promise.allSettled(needed.map((folder) => mkdir(folder, { recursive: true })));

  // A variable can name any folder as a cache, even one that holds the home or our workspaces.
  const tooWide = [homedir(), join(platform.cacheFolder(), "copilot-ralph")];
  const writable = [...byProgram.flatMap(([, folders]) => folders), ...occasionalCaches()].filter(
    (cache) => existsSync(cache) && !tooWide.some((path) => isWithin(path, cache)),
  );
  const onPath = (process.env.PATH ?? "").split(delimiter);
  const readOnly = [...onPath, fileURLToPath(import.meta.url)]
    .filter((path) => existsSync(path) && writable.some((cache) => isWithin(path, cache)))
    .map((path) => path.replace(/(\/node_modules)\/.*/, "$1"));
  return { writable, readOnly };
}

/** Settings that keep a tool from putting things where it cannot, or should not, write. */
export function cacheSettings(workspace: string): Record<string, string> {
  // pnpm cannot link across the sandbox's mounts, and would then start a store inside the project.
  const usesPnpm = ["pnpm-lock.yaml", "pnpm-workspace.yaml"].some((name) =>
    existsSync(join(workspace, name)),
  );
  return {
    POETRY_VIRTUALENVS_IN_PROJECT: "true",
    UV_LINK_MODE: "copy",
    npm_config_update_notifier: "false",
    ...(usesPnpm && { npm_config_store_dir: pnpmStore(), pnpm_config_store_dir: pnpmStore() }),
  };
}

function cachesByProgram(): Record<string, string[]> {
  const { env } = process;
  const home = homedir();
  const cache = platform.cacheFolder();
  const goPath = env.GOPATH?.split(delimiter)[0] || join(home, "go");
  return {
    npm: [
      ...below(env.npm_config_cache || env.NPM_CONFIG_CACHE || join(home, ".npm"), "_cacache _logs _npx"),
      join(cache, "node-gyp"),
    ],
    corepack: [env.COREPACK_HOME || join(env.XDG_CACHE_HOME || join(home, ".cache"), "node/corepack")],
    pnpm: [pnpmStore(), join(cache, "pnpm")],
    yarn: [env.YARN_CACHE_FOLDER || join(cache, "yarn"), join(home, ".yarn/berry")],
    bun: [env.BUN_INSTALL_CACHE_DIR || join(home, ".bun/install/cache")],
    python3: [env.PIP_CACHE_DIR || join(cache, "pip")],
    uv: [env.UV_CACHE_DIR || join(env.XDG_CACHE_HOME || join(home, ".cache"), "uv")],
    poetry: below(env.POETRY_CACHE_DIR || join(cache, "pypoetry"), "cache artifacts"),
    cargo: below(cargoHome(), "registry git"),
    go: [
      env.GOCACHE || join(cache, "go-build"),
      env.GOMODCACHE || join(goPath, "pkg/mod"),
      join(goPath, "pkg/sumdb"),
    ],
    java: [
      ...below(
        env.GRADLE_USER_HOME || join(home, ".gradle"),
        "caches wrapper daemon native notifications workers .tmp",
      ),
      ...below(join(home, ".m2"), "repository wrapper"),
    ],
    ccache: [env.CCACHE_DIR || join(cache, "ccache")],
  };
}

/** Writable where they exist already. */
function occasionalCaches(): string[] {
  return [
    ...below(cargoHome(), ".package-cache .package-cache-mutate"),
    ...below(
      platform.cacheFolder(),
      "deno sccache golangci-lint staticcheck prisma composer zig black pylint virtualenv",
    ),
    join(homedir(), ".nuget/packages"),
  ];
}

export function cargoHome(): string {
  return process.env.CARGO_HOME || join(homedir(), ".cargo");
}

function pnpmStore(): string {
  return join(process.env.PNPM_HOME || join(platform.dataFolder(), "pnpm"), "store");
}

/** The paths of these space-separated names in the folder. */
export function below(folder: string, names: string): string[] {
  return names.split(" ").map((name) => join(folder, name));
}
