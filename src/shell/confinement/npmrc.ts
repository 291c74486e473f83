import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { textIfAny } from "../files.ts";
import { userNpmrc } from "../hosts.ts";
import { lendSecret } from "../secrets.ts";

/** A file that stands in for the user's .npmrc, and the variables that it names. */
export interface NpmrcStandIn {
  path: string;
  original: string;
  tokens: Record<string, string>;
}

/** Its text holds no secret, since a killed run leaves the file behind: it names variables that do. */
interface Npmrc {
  text: string;
  tokens: Record<string, string>;
}

/** Undefined when a confined command may see the user's own. */
export async function writeNpmrc(project: string, folder: string): Promise<NpmrcStandIn | undefined> {
  const npmrc = confinedNpmrc(project);
  if (!npmrc) return undefined;
  const path = join(folder, "npmrc");
  await writeFile(path, npmrc.text, { mode: 0o600 });
  return { path, original: userNpmrc(), tokens: npmrc.tokens };
}

/**
 * The user's .npmrc as a confined command sees it, or undefined if it can be seen as it is.
 *
 * An install from a private registry needs its token, so a registry that the user's or the project's
 * .npmrc selects keeps it. Other tokens go, above all the one from `npm login`, which can publish:
 * npmjs.org keeps its token only when a scope is pointed at it.
 */
function confinedNpmrc(project: string): Npmrc | undefined {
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
