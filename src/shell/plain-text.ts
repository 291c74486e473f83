/* oxlint-disable no-control-regex -- Control characters are what this file is about. */

// Node's stripVTControlCharacters leaves a title or link behind when it holds a space.
const controlSequence = /(?:\u001B\[|\u009B)[0-?]*[ -/]*[@-~]/;
const controlString = /\u001B[\]PX^_][^\u0007\u001B\n]*(?:\u0007|\u001B\\)/;
const shortEscape = /\u001B[ -/]*[0-~]/;
const controlCharacter = /[\u0000-\u0008\u000B-\u001F\u007F-\u009F]/;
const unprintable = new RegExp(
  [controlSequence, controlString, shortEscape, controlCharacter].map((each) => each.source).join("|"),
  "g",
);

/** The text without terminal escapes, and without control characters other than newline and tab. */
export function plainText(text: string): string {
  return text.replace(unprintable, "");
}

export function oneLine(text: string): string {
  return plainText(text).replaceAll(/\s+/g, " ").trim();
}

/** For text that a person is to approve: what a screen would hide or reorder is written as its code. */
export function withNothingHidden(text: string): string {
  return text.replaceAll(
    /(?![\n\t])[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

/** An item of a list that a person is to approve, on one line. */
export function spelledOut(command: string): string {
  return withNothingHidden(command).replaceAll("\n", " ⏎ ");
}
