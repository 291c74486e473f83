import { homedir } from "node:os";
import { basename, sep } from "node:path";
import { lendSecret, withoutSecrets } from "../shell/secrets.ts";
import { UserError } from "../user-error.ts";

/** Where a server is defined. */
export interface Origin {
  name: string;
  /** The folder of the user's checkout that holds `file`. */
  folder: string;
  file: string;
  /** Whether `${NAME}` names an environment variable. */
  bareVariables: boolean;
}

const VARIABLE = /\$\{(?:(env|input|config|command):)?([^{}:]+)(?::-([^{}]*))?\}/g;
const SECRET_NAME = /(key|token|secret|password|authorization|_pat)$/i;

/** Fills in a definition's variables. Throws when one has no value, or when the result holds a provider's key. */
export function expand(text: string, origin: Origin): string {
  const { folder, bareVariables } = origin;
  const known = new Map([
    ["workspaceFolder", folder],
    ["workspaceFolderBasename", basename(folder)],
    ["userHome", homedir()],
    ["pathSeparator", sep],
    ["/", sep],
  ]);
  const expanded = text.replaceAll(
    VARIABLE,
    (whole, kind: string | undefined, name: string, fallback?: string) => {
      if (!kind && (known.has(name) || !bareVariables)) return known.get(name) ?? whole;
      if (kind && kind !== "env") {
        throw definitionError(
          origin,
          `uses ${whole}, which only VS Code can fill in. Use \${env:NAME} or an envFile.`,
        );
      }
      const value = process.env[name] || (fallback ?? process.env[name]);
      if (value === undefined)
        throw definitionError(origin, `uses ${whole}, which is not set. Set it, and start again.`);
      hideSecrets({ [name]: value });
      return value;
    },
  );
  return requireNoProviderKey(expanded, origin);
}

export function requireNoProviderKey(value: string, origin: Origin): string {
  if (withoutSecrets([["value", value]]).length > 0) return value;
  throw definitionError(
    origin,
    "would be given a model provider's key or your GitHub token. Give it a token of its own, in an envFile or a variable of another name.",
  );
}

/** A value as it is shown for consent. Only what could be nothing but a token is left out. */
export function withoutToken(name: string, value: string): string {
  return SECRET_NAME.test(name) && /^((Bearer|Basic) )?\w[\w.+/=~-]*$/i.test(value) ? "***" : value;
}

/** Keeps a server's own tokens out of logs and what models read. Before consent, that could hide what is asked. */
export function hideSecrets(values: Record<string, string>): void {
  for (const [name, value] of Object.entries(values)) {
    if (SECRET_NAME.test(name) && !value.includes("${")) lendSecret(value.replace(/^(Bearer|Basic) /i, ""));
  }
}

export function definitionError({ file, name }: Origin, what: string): UserError {
  return new UserError(`${file}: the server ${name} ${what}`);
}
