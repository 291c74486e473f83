import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { userText } from "../agent/user-text.ts";
import type { Settings } from "../loop/run/settings.ts";
import { UserError } from "../user-error.ts";

const MAX_BYTES = 2 ** 20;

/**
 * The text itself, or that of the `.md` or `.txt` file that it names from `cwd`.
 * "Update README.md" is text; a lone "tsak.md" is a missing file.
 */
export async function textOrFile(given: string, what: string, cwd: string): Promise<string> {
  const isName = isFileName(given);
  const file = isName ? await fileNamed(given, cwd) : undefined;
  if (file === undefined && isName && !/\s|[^\x20-\x7e].*[\x20-\x7e]\.|^https?:/.test(given))
    throw missing(given);
  if (!isName && /^\S{1,1000}$/.test(given) && existsSync(resolve(cwd, given)))
    throw new UserError(`${given} is not a .md or .txt file. Name one, or give the ${what} as a sentence.`);
  return required(file ?? given, file === undefined ? `The ${what}` : given, what);
}

export function isFileName(text: string): boolean {
  return /^[^\n]{1,1000}\.(md|markdown|txt)$/i.test(text);
}

export function promptOf({ cwd }: Settings, given: string): Promise<string> {
  return textOrFile(given, "prompt", cwd);
}

export async function systemPromptOf({
  systemPrompt,
  systemPromptFile,
  cwd,
}: Settings): Promise<string | undefined> {
  if (systemPrompt !== undefined) return textOrFile(systemPrompt, "system prompt", cwd);
  if (systemPromptFile === undefined) return undefined;
  const text = await fileNamed(systemPromptFile, cwd);
  if (text === undefined) throw missing(systemPromptFile);
  return required(text, systemPromptFile, "system prompt");
}

async function fileNamed(name: string, cwd: string): Promise<string | undefined> {
  const path = resolve(cwd, name);
  const entry = await stat(path).catch(() => undefined);
  if (!entry?.isFile()) return undefined;
  if (entry.size > MAX_BYTES) throw tooLong(name);
  return userText(name, await readFile(path));
}

function required(text: string, subject: string, what: string): string {
  if (text.trim() === "")
    throw new UserError(`${subject} is empty. Give the ${what} as text, or as a .md or .txt file.`);
  if (text.length > MAX_BYTES) throw tooLong(subject);
  return text.trim();
}

function missing(name: string): UserError {
  return new UserError(`The file ${name} does not exist. Check its path.`);
}

function tooLong(subject: string): UserError {
  return new UserError(
    `${subject} is larger than 1 MB. Shorten it, and name other files for the model to read.`,
  );
}
