import { resolve } from "node:path";
import { lendSecret } from "../shell/secrets.ts";
import { type GitSetting, readSettings, settingsOf } from "./git-settings.ts";
import type { Repo } from "./repo.ts";

/** A URL's password, or its user name if that is a token: Azure DevOps and Bitbucket put plain names there. */
const IN_TEXT =
  /(?<=https?:\/\/[^/\s:@]*:)[^/\s:@]+(?=@)|(?<=https?:\/\/)(?=[^/\s:@]*\d)[^/\s:@]{20,}(?=[:@])|(?<=password=)[^\s"';$]+/g;

/**
 * Finds the credentials in the user's git settings, such as the token that CI keeps in `http.*.extraheader`.
 * From here on they are masked in all output. Gives the files that hold them, for a sandbox to hide.
 */
export async function guardGitCredentials(cwd: string, repo: Repo | undefined): Promise<string[]> {
  const settings = await (repo ? settingsOf(repo) : readSettings({ root: cwd }));
  const files = settings.flatMap((setting) => {
    const credentials = credentialsIn(setting);
    credentials.forEach(lendSecret);
    return credentials.length > 0 && setting.file ? [resolve(repo?.root ?? cwd, setting.file)] : [];
  });
  return [...new Set(files)];
}

function credentialsIn({ key, value }: GitSetting): string[] {
  const [firstLine = ""] = value.split("\n");
  const inText = `${key}\n${value}`.match(IN_TEXT) ?? [];
  const isSecret = /\.(extraheader|[^.]*(token|pass(word|wd)?|secret))$/.test(key);
  return isSecret ? [...inText, firstLine.slice(firstLine.lastIndexOf(" ") + 1)] : inText;
}
