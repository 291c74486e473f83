import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { textIfAny } from "./files.ts";
import { platform } from "./platform.ts";

const defaultRegistries = [
  ["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "npm.jsr.io", "jsr.io"],
  ["pypi.org", "files.pythonhosted.org"],
  ["crates.io", "index.crates.io", "static.crates.io"],
  ["proxy.golang.org", "sum.golang.org"],
  ["repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org"],
  ["rubygems.org", "index.rubygems.org", "api.nuget.org"],
].flat();

const registryVariable =
  /^((npm|pnpm|bun)_config_(.+:)?registry|YARN_(NPM_)?REGISTRY(_SERVER)?|COREPACK_NPM_REGISTRY|(PIP|UV)_(EXTRA_)?INDEX(_URL)?|UV_DEFAULT_INDEX|CARGO_REGISTRIES_\w+_INDEX|GOPROXY)$/i;

// Each matches the stretches of a file that name registries, and not those that name a home page or a proxy.
const setting =
  /^[ \t]*(?:[^\s#;=]*(?:registry|registryServer|index|index-url|GOPROXY)"?|url|--(?:extra-)?index-url|-i)[ \t=:].*(?:\n[ \t]+"?https?:.*)*/gim;
const bunSetting = /^[ \t]*(?:registry|"?@?[\w-]+"?)[ \t]*=.*/gm;
const mavenRepository = /<(mirror|repository|pluginRepository)>[^]{0,2000}?<\/\1>/g;
const gradleRepository = /\bmaven\s{0,9}[({][^}]{0,500}/g;

/** The hosts that package managers run in this folder would fetch from. One on loopback comes with its port. */
export async function registryHosts(cwd: string): Promise<string[]> {
  const fromVariables = Object.entries(process.env).flatMap(([name, value]) =>
    value && registryVariable.test(name) ? [value] : [],
  );
  const fromFiles = configFiles(cwd).flatMap(([path, pattern]) => textIfAny(path)?.match(pattern) ?? []);
  return [...new Set([...defaultRegistries, ...[...fromVariables, ...fromFiles].flatMap(hostsIn)])];
}

/**
 * Whether `host`, which may carry a port, is on the list. `*.example.com` covers what is below
 * example.com, and an entry with a port covers only that port.
 */
export function hostAllowed(host: string, allowed: readonly string[]): boolean {
  const asked = addressOf(host);
  if (!asked) return false;
  return allowed.some((entry) => {
    const rule = addressOf(entry);
    if (!rule || (rule.port !== undefined && rule.port !== asked.port)) return false;
    return rule.name.startsWith("*.") ? asked.name.endsWith(rule.name.slice(1)) : asked.name === rule.name;
  });
}

export interface Address {
  /** In the form that a URL gives it. */
  name: string;
  port: number | undefined;
}

export function addressOf(host: string): Address | undefined {
  const [, name, port] = /^(\[[^\]]+\]|[^\s/\\:@?#]+)(?::(\d+))?$/.exec(host) ?? [];
  if (!name || !URL.canParse(`http://${name}`)) return undefined;
  return {
    name: new URL(`http://${name}`).hostname.replace(/\.$/, ""),
    port: port ? Number(port) : undefined,
  };
}

export function hostWithPort({ hostname, port, protocol }: URL): string {
  return `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
}

export function isLoopback(name: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(name);
}

export function userNpmrc(): string {
  return process.env.npm_config_userconfig ?? process.env.NPM_CONFIG_USERCONFIG ?? join(homedir(), ".npmrc");
}

function configFiles(cwd: string): [path: string, registries: RegExp][] {
  const { env } = process;
  const home = homedir();
  const inEach = (folders: string[], names: string[]): string[] =>
    folders.flatMap((folder) => names.map((name) => resolve(folder, name)));
  const settings = [
    ...inEach([cwd, home], [".npmrc", ".yarnrc", ".yarnrc.yml", ".cargo/config.toml", ".cargo/config"]),
    ...inEach([cwd], ["pnpm-workspace.yaml", "pyproject.toml", "uv.toml", "Pipfile", "requirements.txt"]),
    ...inEach(
      [join(home, ".config"), platform.configFolder()],
      ["pip/pip.conf", "pip/pip.ini", "uv/uv.toml", "go/env", "pnpm/rc"],
    ),
    ...inEach([home], [".pip/pip.conf", "/etc/pip.conf", "/etc/uv/uv.toml", "/etc/npmrc"]),
    userNpmrc(),
    env.npm_config_globalconfig ?? join(dirname(process.execPath), "../etc/npmrc"),
    env.CARGO_HOME && join(env.CARGO_HOME, "config.toml"),
    env.PIP_CONFIG_FILE,
    env.UV_CONFIG_FILE,
  ].filter((path) => path !== undefined);
  const gradle = inEach(
    [cwd],
    ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"],
  );
  return [
    ...settings.map((path): [string, RegExp] => [path, setting]),
    ...gradle.map((path): [string, RegExp] => [path, gradleRepository]),
    [join(cwd, "bunfig.toml"), bunSetting],
    [join(home, ".bunfig.toml"), bunSetting],
    [join(cwd, "pom.xml"), mavenRepository],
    [join(home, ".m2/settings.xml"), mavenRepository],
  ];
}

function hostsIn(text: string): string[] {
  return (
    (text.match(/https?:\/\/[^\s"'<>,|)]+/g) ?? [])
      .filter((url) => URL.canParse(url))
      .map((url) => new URL(url))
      .filter(({ hostname }) => !/[*$]/.test(hostname))
      // The other ports of this machine are no registries.
      .map((url) => (isLoopback(url.hostname) ? hostWithPort(url) : url.hostname))
  );
}
