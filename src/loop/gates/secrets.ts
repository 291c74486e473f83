import { posix } from "node:path";
import type { FileChange } from "../../repo/change.ts";
import { isEnvFile, mask } from "../../shell/secrets.ts";

export interface Leak {
  path: string;
  what: string;
}

/** Common formats that secretlint's preset does not know: AWS ids, Stripe, Google, GitLab, Hugging Face, `sk-` keys. */
const MORE_TOKENS =
  /\b(AKIA[A-Z2-7]{16}|[sr]k_live_\w{24,}|AIza[\w-]{35}|glpat-[\w-]{20,}|hf_[A-Za-z]{34}|sk-(?:[a-z]+-(?:v1-)?)?[A-Za-z\d]{32,})\b/g;
const PLACEHOLDER = /example|(.)\1{5}|123456|abcdef/i;

/** The files to which a change adds a secret. The secret itself is never quoted. */
export async function leaksIn(diff: readonly FileChange[]): Promise<Leak[]> {
  const leaks: Leak[] = [];
  for (const file of diff) {
    const what = await leakIn(file);
    if (what) leaks.push({ path: file.path, what });
  }
  return leaks;
}

export function addedLines({ patch }: FileChange): string[] {
  const hunks = patch.slice(Math.max(patch.search(/^@@/m), 0));
  return hunks.split("\n").flatMap((line) => (line.startsWith("+") ? [line.slice(1)] : []));
}

async function leakIn(file: FileChange): Promise<string | undefined> {
  const isNew = file.status === "added" || file.status === "renamed";
  if (isNew && isEnvFile(posix.basename(file.path))) return "an environment file";
  return secretIn(addedLines(file).join("\n"), file.path);
}

/** What kind of secret the text holds, if any. */
export async function secretIn(content: string, path: string): Promise<string | undefined> {
  if (!content) return undefined;
  if (mask(content) !== content) return "a key of the user's";
  if (content.match(MORE_TOKENS)?.some((token) => !PLACEHOLDER.test(token)))
    return "what looks like an access token";

  const [{ lintSource }, { rules }] = await Promise.all([
    import("@secretlint/core"),
    import("@secretlint/secretlint-rule-preset-recommend"),
  ]);
  // Left out: the rule that lets a comment turn the others off, and those that take a placeholder for a password.
  const scanners = rules.filter(({ meta }) => !/filter-comments|basicauth|database-connection/.test(meta.id));
  const { messages } = await lintSource({
    source: { content, filePath: path, ext: posix.extname(path), contentType: "text" },
    options: {
      noPhysicFilePath: true,
      config: { rules: scanners.map((rule) => ({ id: rule.meta.id, rule })) },
    },
  });
  return messages[0] && `what looks like a credential (${messages[0].messageId})`;
}
