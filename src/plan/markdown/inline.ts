import { unescapeAll } from "markdown-it/lib/common/utils.mjs";
import { VERBATIM } from "./outline.ts";

const CODE_OR_ESCAPE = /\\[!-/:-@[-`{-~]|&#?\w{2,8};|(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)|\*\*/g;

/** What a line of Markdown says: escapes are resolved, and code spans keep their backticks. */
export function readInline(text: string, bold: "**" | "" = "**"): string {
  return text.replaceAll(CODE_OR_ESCAPE, (match, fence) => {
    if (fence) return match;
    return match === "**" ? bold : unescapeAll(match);
  });
}

export function codeSpansOf(text: string): string[] {
  return Array.from(text.matchAll(CODE_OR_ESCAPE), (match) => match[2]?.trim() ?? "").filter(Boolean);
}

export function oneLine(text: string): string {
  return text.replaceAll(/[\s\p{Cc}]+/gu, " ").trim();
}

/** Text as one line that opens no Markdown construct but simple code spans, and that Prettier leaves alone. */
export function writeInline(text: string): string {
  const line = oneLine(text);
  const parts = line.split(/((?<![`\\])`[^`\s](?:[^`]*[^`\s])?`(?!`))/);
  const hasStrayBacktick = parts.some((part, index) => index % 2 === 0 && part.includes("`"));
  return (hasStrayBacktick ? [line] : parts)
    .map((part, index) => (index % 2 === 0 ? escape(part) : part))
    .join("")
    .replace(/#$/, reference)
    .replace(/^[-+>#=|:]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** A character reference: it shows as the character, but is never taken for a mark or a label. */
export function reference(character: string): string {
  return `&#${character.codePointAt(0)};`;
}

function escape(text: string): string {
  return text.replaceAll(/[\\`*[\]<~$]|&(?=#?\w+;)|\{(?=[{%])|(?<![a-z\d])_|_(?![a-z\d])/gi, (character) =>
    character === "_" ? reference(character) : `\\${character}`,
  );
}

/** Any text at all, shown as a quotation. Neither the reader nor Prettier looks inside. */
export function writeVerbatim(text: string): string {
  return [VERBATIM, ...text.split("\n").map((line) => (line === "" ? ">" : `> ${line}`))].join("\n");
}
