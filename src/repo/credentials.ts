import { resolve } from "node:path";
import { lendSecret } from "../shell/secrets.ts";
import { gitList } from "./git.ts";
import { findRepo } from "./repo.ts";

/** A URL's password, or its user name if that is a token: Azure DevOps and Bitbucket put plain names there. */
const IN_TEXT =
  /(?<=https?:\/\/[^/\s:@]*:)[^/\s:@]+(?=@)|(?<=https?:\/\/)(?=[^/\s:@]*\d)[^/\s:@]{20,}(?=[:@])|(?<=password=)[^\s"';$]+/g;

/**
 * Finds the credentials in the user's git settings, such as the token that CI keeps in `http.*.extraheader`.
 * From here on they are masked in all output. Gives the files that hold them, for a sandbox to hide.
 */
export async function guardGitCredentials(cwd: string): Promise<string[]> {
  const root = (await findRepo(cwd))?.root ?? cwd;
  // The fields alternate between an origin and `key\nvalue`.
  const fields = await gitList({ root }, ["config", "--list", "-z", "--show-origin"]);
  const files = fields.flatMap((field, index) => {
    const credentials = index % 2 === 1 ? credentialsIn(field) : [];
    credentials.forEach(lendSecret);
    const file = /^file:(.+)/s.exec(fields[index - 1] ?? "")?.[1];
    return credentials.length > 0 && file ? [resolve(root, file)] : [];
  });
  return [...new Set(files)];
}

function credentialsIn(setting: string): string[] {
  const [key = "", value = ""] = setting.split("\n");
  const inText = setting.match(IN_TEXT) ?? [];
  const isSecret = /\.(extraheader|[^.]*(token|pass(word|wd)?|secret))$/.test(key);
  return isSecret ? [...inText, value.slice(value.lastIndexOf(" ") + 1)] : inText;
}
