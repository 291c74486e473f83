import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { variablesIn } from "./env-file.ts";
import { textIfAny } from "./files.ts";
import { isEnvFile, lendSecret } from "./secrets.ts";

const SECRET_NAME = /(^|_)(KEY|TOKEN|SECRET|PASS|PASSWORD|PASSWD)(_|$)/i;
const NOT_THE_SECRET = /PUBLIC|_(FILE|PATH|URL|URI|ID|NAME)$/i;

/**
 * Has the secrets in the environment and in this folder's `.env` files masked from here on. Commands still get
 * them. Masking garbles any text that holds the value, so defaults and plain words are passed over.
 */
export async function guardProjectSecrets(folder: string): Promise<void> {
  const files = (await envFilesIn(folder)).flatMap((path) => textIfAny(path) ?? []);
  const template = textIfAny(join(folder, ".env.example")) ?? "";
  for (const variables of [process.env, ...files.map(variablesIn)]) {
    for (const [name, value = ""] of Object.entries(variables)) {
      const named = SECRET_NAME.test(name) && !NOT_THE_SECRET.test(name) ? value : undefined;
      const secret = /:\/\/[^/\s:@]*:([^/\s@]+)@/.exec(value)?.[1] ?? named;
      if (secret && looksRandom(secret) && !template.includes(secret)) lendSecret(secret);
    }
  }
}

export async function envFilesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  // A folder named .env is a Python environment.
  return entries
    .filter((entry) => entry.isFile() && isEnvFile(entry.name))
    .map(({ name }) => join(folder, name));
}

function looksRandom(value: string): boolean {
  return (
    value.length >= 10 &&
    /\d|[a-z][A-Z].*[a-z][A-Z]/.test(value) &&
    /[a-z]/i.test(value) &&
    !value.startsWith("/")
  );
}
