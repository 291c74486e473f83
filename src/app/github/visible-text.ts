import MarkdownIt from "markdown-it";
import { plainText } from "../../shell/plain-text.ts";

const COMMENT = /<!--[^]*?(?:-->|$)/g;
const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
/** Stands for a comment's opening where it is shown as code. Markdown itself holds no NUL. */
const SHOWN_OPENING = "\0";

export function withoutInvisibles(text: string): string {
  return plainText(text).replaceAll(INVISIBLE, "").trim();
}

/** Markdown less what its page does not show, and so no reader has vetted: comments, link definitions, invisible characters. */
export function visibleText(markdown: string): string {
  const lines = markdown.replaceAll(SHOWN_OPENING, "").split(/\r\n?|\n/);
  const shown = lines.map(() => "");
  for (const { type, map, nesting } of new MarkdownIt({ html: true }).parse(lines.join("\n"), {})) {
    // Lists and quotes span all that is in them, and a definition is in no block at all.
    if (!map || (nesting === 1 && !/^(heading|table)_/.test(type))) continue;
    const isCode = type === "fence" || type === "code_block";
    for (let at = map[0]; at < map[1]; at++) {
      const line = lines[at] ?? "";
      shown[at] = isCode ? line.replaceAll("<!--", SHOWN_OPENING) : line;
    }
  }
  return withoutInvisibles(shown.join("\n").replaceAll(COMMENT, "").replaceAll(SHOWN_OPENING, "<!--"));
}
