import * as vscode from "vscode";
import type { OpenQuestion } from "../../app/wording/open-questions.ts";
import type { Row } from "../../app/wording/summaries.ts";
import { inertMarkdown } from "../inert.ts";

export const MAX_LISTED = 30;

/** A chat response. All that it is given is shown as text, never as Markdown. */
export class Reply {
  readonly #stream: vscode.ChatResponseStream;

  constructor(stream: vscode.ChatResponseStream) {
    this.#stream = stream;
  }

  say(text: string, icon?: string): void {
    this.#block(`${icon ? `$(${icon}) ` : ""}${inertMarkdown(text)}`);
  }

  heading(text: string): void {
    this.#block(`**${inertMarkdown(text)}**`);
  }

  list(items: readonly string[]): void {
    const lines = items.slice(0, MAX_LISTED).map((item) => `- ${oneLine(item)}`);
    this.#block(lines.join("\n"));
    if (items.length > MAX_LISTED)
      this.say(vscode.l10n.t("The Progress view has {0} more.", items.length - MAX_LISTED));
  }

  rows(rows: readonly Row[]): void {
    const lines = rows.map(({ label, items, warning }) => {
      const rest = items.map((item) => (items.length > 1 ? `\n  - ${oneLine(item)}` : ` ${oneLine(item)}`));
      return `- ${warning ? "$(warning) " : ""}**${inertMarkdown(label)}**:${rest.join("")}`;
    });
    this.#block(lines.join("\n"));
  }

  /** A command is quoted and not fenced: a code block does not wrap, and would hide the end of a long one. */
  question({ text, detail, asked }: OpenQuestion, buttons: readonly vscode.Command[]): void {
    this.say(text, "question");
    if (detail && asked.kind === "red-check")
      this.#stream.markdown(new vscode.MarkdownString().appendCodeblock(detail, "text"));
    else if (detail) this.#block(inertMarkdown(detail).replaceAll(/^/gm, "> "));
    this.buttons(buttons);
  }

  buttons(buttons: readonly vscode.Command[]): void {
    for (const each of buttons) this.#stream.button(each);
  }

  /** These pile up until something else is shown. */
  progress(text: string): void {
    this.#stream.progress(oneLine(text));
  }

  reference(uri: vscode.Uri): void {
    this.#stream.reference(uri);
  }

  #block(markdown: string): void {
    if (markdown) this.#stream.markdown(new vscode.MarkdownString(`${markdown}\n\n`, true));
  }
}

function oneLine(text: string): string {
  return inertMarkdown(text.replaceAll(/\s+/g, " "));
}
