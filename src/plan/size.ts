export const SIZES = ["small", "medium", "large"] as const;

/** A guess at how long a task takes, beside the others of its plan. It decides only which task starts first. */
export type Size = (typeof SIZES)[number];

const WORDS: Record<Size, string> = {
  small: "x?s|small|low|trivial|simple|easy|小|低|简单|簡單",
  medium: "m|medium|moderate|中等?",
  large: "x?l|large|high|hard|complex|大|高|复杂|複雜",
};
const VALUE = SIZES.map((size) => `(?<${size}>${WORDS[size]})`).join("|");
const SIZE = statement(
  "(?:estimated[ _]?|task )?(?:size|effort|complexity)|规模|規模|工作量|复杂度|複雜度",
  `(?:very |extra[ -]|[很较較])?(?:${VALUE})(?![\\p{L}\\p{N}/])`,
);
const PRIORITY = statement("priority|优先级|優先級", "");

/** What a task's text says of its size, in whatever format. */
export function sizeIn(text: string): Size | undefined {
  const said = SIZE.exec(text.replaceAll(/```[^]*?```/g, ""))?.groups;
  return SIZES.find((size) => said?.[size]);
}

export function statesPriority(text: string): boolean {
  return PRIORITY.test(text);
}

export function sizeLine(size: Size): string {
  return `**Size**: ${size}`;
}

/** The line that we write is a field. Other wordings may be about something else, so they stay in the prose. */
export function isSizeLine(line: string): boolean {
  return SIZES.some((size) => line === sizeLine(size));
}

/** `Label: value`, where the label is neither code nor part of a longer one, such as "Font size". */
function statement(label: string, value: string): RegExp {
  return new RegExp(`(?<!\\w[ _-]?|\`)(?:${label})[*_ ]{0,3}[:：][^\\p{L}\\p{N}\\n]{0,8}${value}`, "iu");
}
