import { escapeRegExp } from "../../shell/regexp.ts";
import { withLineEndsOf } from "./text-file.ts";

/** A regular expression for a quote of twice this length overflows the stack. */
const MAX_WORDS = 3000;

/** How deep a line is in the model's quote, and its indentation in the file. */
type Level = [quoted: string, actual: string];

/**
 * Replaces the old text wherever it stands as given, else wherever it stands with other white space. All else
 * in the file stays as it is.
 */
export function replaceText(
  text: string,
  oldText: string,
  newText: string,
): { edited: string; count: number } {
  if (oldText.trim() === "") throw new Error("old_text is empty. Quote the text to replace.");
  if (oldText.split(/\s+/).length > MAX_WORDS)
    throw new Error("old_text is too long. Edit in smaller parts, or use write_file.");
  const readings = [
    { pattern: exactly(oldText), replacementFor: () => newText },
    { pattern: loosely(oldText), replacementFor: (found: string) => fitted(newText, oldText, found) },
  ];
  for (const { pattern, replacementFor } of readings) {
    let count = 0;
    const edited = text.replace(pattern, (found) => {
      count++;
      return withLineEndsOf(found.includes("\n") ? found : text, replacementFor(found));
    });
    if (count > 0) return { edited, count };
  }
  throw new Error("old_text is not in the file. Read the file, and quote it as it is now.");
}

/** A quote that begins with indentation must begin with all of it, or the lines that it adds come out too shallow. */
function exactly(oldText: string): RegExp {
  const start = indentOf(oldText) ? "(?<![ \\t])" : "";
  return new RegExp(start + oldText.split(/\r?\n/).map(escapeRegExp).join("\\r?\\n"), "g");
}

function loosely(oldText: string): RegExp {
  const words = oldText.trim().split(/\s+/).map(escapeRegExp).join("\\s+");
  const lineEnd = oldText.endsWith("\n") ? "(?:[ \\t]*\\r?\\n)?" : "";
  return new RegExp(`(?:^[ \\t]*)?${words}${lineEnd}`, "gm");
}

/** The new text, with its indentation moved as far as the quote's was off. */
function fitted(newText: string, oldText: string, found: string): string {
  if (newText.trim() === "") return "";
  const [quoted, actual] = [indentsOf(oldText), indentsOf(found)];
  const first: Level = [quoted[0] ?? "", actual[0] ?? ""];
  const later =
    quoted.length === actual.length ? quoted.map((q, at): Level => [q, actual[at] ?? ""]).slice(1) : [];
  // Models often begin a quote at its first word, and have the other lines right.
  const isRight = later.every(([q, a]) => q === a) && (later.length > 0 || first[0] === "");
  const lines = newText
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split(/\r?\n/);
  const moved = lines.map((line, at) => {
    if (at === 0) return reindented(line, [first]);
    return isRight || line.trim() === "" ? line : reindented(line, [first, ...later]);
  });
  return moved.join("\n") + (found.endsWith("\n") ? "\n" : "");
}

function reindented(line: string, levels: [Level, ...Level[]]): string {
  const own = indentOf(line);
  const [known, ...others] = new Set(levels.filter(([quoted]) => quoted === own).map(([, actual]) => actual));
  if (others.length > 0)
    throw new Error("old_text is indented otherwise than the file. Read the file, and quote it as it is.");
  return (known ?? extrapolated(own, levels)) + line.slice(own.length);
}

/** The indentation for a depth that the quote does not have, in the file's own tabs or spaces. */
function extrapolated(own: string, levels: [Level, ...Level[]]): string {
  const [quoted, actual] = levels[0];
  const unit = levels.find(([, indent]) => indent)?.[1][0] ?? own[0] ?? "";
  const [otherQuoted, otherActual] = levels.find(([indent]) => indent.length !== quoted.length) ?? ["", ""];
  const isScaled = otherQuoted + otherActual !== "" || (quoted !== "" && quoted[0] !== unit);
  const scale = isScaled ? (otherActual.length - actual.length) / (otherQuoted.length - quoted.length) : 1;
  return unit.repeat(Math.max(0, Math.round(actual.length + (own.length - quoted.length) * scale)));
}

function indentsOf(text: string): string[] {
  return text
    .split("\n")
    .filter((line) => line.trim())
    .map(indentOf);
}

function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}
