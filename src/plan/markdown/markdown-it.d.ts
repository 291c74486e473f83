/** The part of markdown-it that the outline uses. Version 14 ships no types. */
declare module "markdown-it" {
  export interface Token {
    type: string;
    tag: string;
    level: number;
    map: [number, number] | null;
    content: string;
    markup: string;
    info: string;
  }

  export default class MarkdownIt {
    constructor(options?: { html?: boolean });
    core: { ruler: { enableOnly(rules: string[]): void } };
    utils: { unescapeAll(text: string): string };
    disable(rules: string[]): this;
    parse(text: string, environment: object): Token[];
  }
}
