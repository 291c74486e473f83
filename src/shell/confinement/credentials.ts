import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { platform } from "../platform.ts";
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
