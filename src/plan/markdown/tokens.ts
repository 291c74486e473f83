import type { default as MarkdownIt, Token } from "markdown-it";
import ParserBlock from "markdown-it/lib/parser_block.mjs";

// Only the block parser is loaded: the rest of markdown-it would take most of the time and change no structure.
const block = new ParserBlock();
block.ruler.disable("reference");
/** All that the block rules read of their host. */
const host = { block, options: { html: true, maxNesting: 100 } } as unknown as MarkdownIt;

export function tokensOf(markdown: string): Token[] {
  const tokens: Token[] = [];
  block.parse(markdown, host, {}, tokens);
  return tokens;
}
