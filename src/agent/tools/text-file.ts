import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { writeFile } from "atomically";
import { clip } from "../../shell/clip.ts";

const MAX_BYTES = 100 * 2 ** 20;
/** Git looks this far for a NUL before it calls a file binary. */
const SNIFFED_BYTES = 8000;
const MAX_LINE_CHARS = 2000;
const BOM = "\uFEFF";

/** A file's text for showing, with plain line ends. Undefined when the file is binary. */
export function readForShowing(path: string): string | undefined {
  const bytes = bytesOf(path);
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) return undefined;
  return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

/** A file's text such that writing it back gives the same bytes. */
export function readForEditing(path: string): string {
  const bytes = bytesOf(path);
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw new Error("The file is not UTF-8 text, and this tool would damage it. Use a command instead.");
}

/** Keeps the file's mode. It is replaced, not written into, since a hard link may share it with a package store. */
export function saveText(path: string, text: string): Promise<void> {
  return writeFile(path, text, { fsync: false, timeout: 1000 });
}

export function withLineEndsOf(original: string, text: string): string {
  const lineEnd = /\r?\n/.exec(original)?.[0];
  return lineEnd ? text.replaceAll(/\r?\n/g, lineEnd) : text;
}

export function withBomOf(original: string, text: string): string {
  return original.startsWith(BOM) && !text.startsWith(BOM) ? BOM + text : text;
}

/** The leading lines that fit, and always the first. The fewer are asked for, the longer each may be. */
export function linesWithin(lines: readonly string[], maxChars: number): string[] {
  const width = Math.min(maxChars, Math.max(MAX_LINE_CHARS, maxChars / lines.length));
  const shown: string[] = [];
  let room = maxChars;
  for (const whole of lines) {
    const line = clip(whole, width);
    room -= line.length + 1;
    if (room < 0 && shown.length > 0) break;
    shown.push(line);
  }
  return shown;
}

/** Synchronous, which searches a large tree several times faster. Opening a pipe would wait for ever. */
function bytesOf(path: string): Buffer {
  const entry = statSync(path);
  if (!entry.isFile())
    throw new Error(
      entry.isDirectory() ? "That is a folder. Use list_files." : "That is not an ordinary file.",
    );
  if (entry.size > MAX_BYTES) throw new Error("The file is larger than 100 MB.");
  return readFileSync(path);
}
