// Git's NUL-separated lists. A name need not be UTF-8: the high bytes of one that is not become lone
// surrogates, as in Python, so that git gets back exactly the name that it gave.
import { isUtf8 } from "node:buffer";

/** Windows has the shortest command lines. */
const maxScopeLength = 8000;
const firstEscape = 0xdc00;
const escape = /[\udc80-\udcff]/u;

export function fieldsOf(output: Buffer): string[] {
  if (isUtf8(output)) return output.toString().split("\0").slice(0, -1);
  const fields = output.toString("latin1").split("\0").slice(0, -1);
  return fields.map((field) => textOf(Buffer.from(field, "latin1")));
}

export function nulSeparated(fields: readonly string[]): Buffer {
  // Latin-1 keeps the low byte of each character.
  return Buffer.concat(
    fields.map((field) => Buffer.from(`${field}\0`, isEscaped(field) ? "latin1" : "utf8")),
  );
}

/** Arguments that save git from looking beyond these paths, where they fit on a command line. */
export function scopeFor(paths: readonly string[]): string[] {
  return paths.join(" ").length > maxScopeLength || paths.some(isEscaped) ? [] : ["--", ...paths];
}

/** Such a name can reach git on its input only, and never as an argument. */
function isEscaped(name: string): boolean {
  return escape.test(name);
}

function textOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : firstEscape + byte)).join("");
}
