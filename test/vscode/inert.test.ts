import assert from "node:assert/strict";
import fc from "fast-check";
import markdownIt from "markdown-it";
import { inert, inertLine, inertMarkdown } from "../../src/vscode/inert.ts";

const pieces = [
  "[x]",
  "(command:a)",
  "$",
  "(bug)",
  "<b>",
  "**",
  "`",
  "\n",
  "\r",
  "    ",
  "# ",
  "- ",
  "1. ",
  "\\",
  "&amp;",
  "!",
  "a",
];
const markup = fc.array(fc.constantFrom(...pieces)).map((chosen) => chosen.join(""));
const letters = (text: string) => text.replaceAll(/[\s\u2060]/g, "");

describe("text on its way to the screen", () => {
  it("makes no link in a notification and no icon in a label", () => {
    fc.assert(
      fc.property(markup, (text) => !/\]\(|\$\(/.test(`${inert(text)} ${inertLine(text)}`)),
      { seed: 1 },
    );
  });

  it("reads as itself in Markdown", () => {
    const staysText = (text: string) => {
      const tokens = markdownIt({ html: true })
        .parse(inertMarkdown(text), {})
        .flatMap((block) => block.children ?? [block]);
      assert.ok(tokens.every(({ type }) => /^(paragraph_|text|hardbreak)/.test(type)));
      assert.equal(letters(tokens.map(({ content }) => content).join("")), letters(text));
    };
    fc.assert(fc.property(markup, staysText), { seed: 1 });
  });
});
