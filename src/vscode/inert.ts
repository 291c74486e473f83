// A plan's text and a model's may hold anything. Each passes through one of these on its way to the screen.

const WORD_JOINER = "\u2060";

/** For notifications, which make links of `[x](command:…)`, and labels, which make icons of `$(name)`. */
export function inert(text: string): string {
  return text.replaceAll(/(?<=[\]$])\(/g, `${WORD_JOINER}(`);
}

export function inertLine(text: string, maxLength = 200): string {
  const line = text.trim().replaceAll(/\s+/g, " ");
  return inert(line.length > maxLength ? `${line.slice(0, maxLength - 1).toWellFormed()}…` : line);
}

/** Markdown that reads as this very text, on as many lines. `MarkdownString.appendText` would keep it from wrapping. */
export function inertMarkdown(text: string): string {
  const lines = inert(text).split(/[\r\n]+/);
  return lines
    .map((line) => line.trim().replaceAll(/[!-/:-@[-`{-~]/g, "\\$&"))
    .filter(Boolean)
    .join("  \n");
}
