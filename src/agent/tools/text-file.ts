import { readFile, stat } from "node:fs/promises";

const MAX_BYTES = 100 * 2 ** 20;
const BOM = "\uFEFF";

/** A file's text for showing, with plain line ends. Undefined when the file is binary. */
export async function readForShowing(path: string): Promise<string | undefined> {
  const bytes = await bytesOf(path);
  return bytes.includes(0) ? undefined : new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

/** A file's text such that writing it back gives the same bytes. */
export async function readForEditing(path: string): Promise<string> {
  const bytes = await bytesOf(path);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(
      "The file is not UTF-8, and this tool would damage it. Use a command that keeps its encoding.",
    );
  }
}

export function withLineEndsOf(original: string, text: string): string {
  const lineEnd = /\r?\n/.exec(original)?.[0];
  return lineEnd ? text.replaceAll(/\r?\n/g, lineEnd) : text;
}

export function withBomOf(original: string, text: string): string {
  return original.startsWith(BOM) && !text.startsWith(BOM) ? BOM + text : text;
}

export function clip(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars).toWellFormed()}…` : text;
}

async function bytesOf(path: string): Promise<Buffer> {
  const entry = await stat(path);
  if (!entry.isFile()) throw new Error("That is not a file. Use list_files for a folder.");
  if (entry.size > MAX_BYTES) throw new Error("The file is larger than 100 MB.");
  return readFile(path);
}
