import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { textIfAny } from "../files.ts";
import { userNpmrc } from "../hosts.ts";
import { platform } from "../platform.ts";
import { isEnvFile, lendSecret } from "../secrets.ts";
import { below, cargoHome } from "./caches.ts";

const inHome = [
  ".ssh .gnupg .netrc .git-credentials .password-store .pgpass .my.cnf .vault-token",
  ".aws .azure .kube .docker .oci .terraform.d/credentials.tfrc.json .pypirc .gem/credentials",
  ".copilot .claude .claude.json .codex .gemini .cache/huggingface/token",
  ".bash_history .zsh_history .mozilla .local/share/keyrings .vscode-server/data",
  "Library/Keychains Library/Cookies Library/Safari",
].join(" ");

const inSettings = [
  "gh hub glab-cli github-copilot git/credentials gcloud doctl op rclone containers/auth.json",
  "Code/User Cursor/User VSCodium/User code-server",
  "google-chrome chromium microsoft-edge BraveSoftware Google/Chrome Firefox",
].join(" ");

/** Variables with which the user may have moved some of those. */
const movedBy = [
  "GH_CONFIG_DIR COPILOT_HOME GNUPGHOME DOCKER_CONFIG AZURE_CONFIG_DIR CLOUDSDK_CONFIG KUBECONFIG",
  "AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS NETRC PGPASSFILE",
].join(" ");

/** The folders and files in which the user's tools keep credentials. */
export function credentialPaths(): string[] {
  const settingsFolders = new Set([join(homedir(), ".config"), platform.configFolder()]);
  return [
    ...below(homedir(), inHome),
    ...[...settingsFolders].flatMap((folder) => below(folder, inSettings)),
    ...movedBy.split(" ").flatMap((name) => process.env[name]?.split(delimiter).filter(isAbsolute) ?? []),
    ...below(cargoHome(), "credentials credentials.toml"),
  ].filter((path) => existsSync(path));
}

export async function envFilesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  // A folder named .env is a Python environment.
  return entries
    .filter((entry) => entry.isFile() && isEnvFile(entry.name))
    .map(({ name }) => join(folder, name));
}

/** Its text holds no secret, since a killed run leaves the file behind: it names variables that do. */
interface Npmrc {
  text: string;
  tokens: Record<string, string>;
}

/**
 * The user's .npmrc as a confined command sees it, or undefined if it can be seen as it is.
 *
 * An install from a private registry needs its token, so a registry that the user's or the project's
 * .npmrc selects keeps it. Other tokens go, above all the one from `npm login`, which can publish:
 * npmjs.org keeps its token only when a scope is pointed at it.
 */
export function confinedNpmrc(project: string): Npmrc | undefined {
  const [own = "", projects = ""] = [userNpmrc(), join(project, ".npmrc")].map(textIfAny);
  const settings = `${own}\n${projects}\nregistry=${process.env.npm_config_registry ?? ""}`;
  const selected = [...settings.matchAll(/^[ \t]*(@\S+:)?registry[ \t]*=[ \t]*["']?https?:\/\/([^\s/"']+)/gm)]
    .filter(([, scope, host]) => scope || host !== "registry.npmjs.org")
    .map(([, , host]) => host);

  const lines = own.split("\n");
  const kept = lines.filter((line) => {
    const [, host, token] =
      /\/\/([^/]+)\/\S*:_(?:authToken|auth|password)\s*=\s*["']?([^\s"']*)/.exec(line) ?? [];
    if (token && !token.startsWith("${")) lendSecret(token);
    return host === undefined || selected.includes(host);
  });
  return kept.length < lines.length ? withTokensApart(kept.join("\n")) : undefined;
}

function withTokensApart(settings: string): Npmrc {
  const secret =
    /(?<=_(?:authToken|auth|password)[ \t]{0,9}=[ \t]{0,9}["']?)[^\s"']+|(?<=:\/\/)[^\s/@]+(?=@)/g;
  const tokens: Npmrc["tokens"] = {};
  const text = settings.replaceAll(secret, (token) => {
    if (token.includes("${")) return token;
    const name = `RALPH_NPM_TOKEN_${Object.keys(tokens).length}`;
    tokens[name] = token;
    return `\${${name}}`;
  });
  return { text, tokens };
}
