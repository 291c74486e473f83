import { createInterface } from "node:readline";
import type { Worded } from "../../app/wording/questions.ts";
import { oneLine } from "./layout.ts";
import { type Line, type Output, prose, toned } from "./output.ts";

const SHORT_FORMS: Record<string, string[]> = { yes: ["y"], once: ["y", "yes"], no: ["n"] };

/** Asks until it is answered. Undefined at the end of input, or when the signal fires. */
export async function prompt(
  output: Output,
  question: Worded,
  signal?: AbortSignal,
): Promise<string | undefined> {
  output.print(questionLines(question));
  const reader = createInterface({
    input: process.stdin,
    output: process.stdout,
    terminal: output.rich,
    signal,
  });
  // While it edits a line, readline takes Ctrl+C for itself.
  reader.on("SIGINT", () => process.emit("SIGINT", "SIGINT") || reader.close());
  try {
    reader.prompt();
    for await (const typed of reader) {
      const answer = answerTo(question, typed.trim());
      if (answer) return answer;
      output.print([prose([], toned("yellow", instructionFor(question)))]);
      reader.prompt();
    }
    return undefined;
  } finally {
    reader.close();
    output.print([""]);
  }
}

/** A choice by its word or number, else the text itself where any text will do. */
export function answerTo({ choices, freeText }: Worded, typed: string): string | undefined {
  const named = choices.find(({ answer, label }) =>
    [answer, label, ...(Object.hasOwn(SHORT_FORMS, answer) ? (SHORT_FORMS[answer] ?? []) : [])].some(
      (word) => word.toLowerCase() === typed.toLowerCase(),
    ),
  );
  const numbered = /^\d+$/.test(typed) ? choices[Number(typed) - 1] : undefined;
  return (named ?? numbered)?.answer ?? (freeText && typed ? typed : undefined);
}

function questionLines(question: Worded): Line[] {
  const { text, detail, choices, freeText } = question;
  return [
    "",
    prose([toned("yellow", "? ")], toned("bold", text)),
    ...(detail ? [prose(["    "], detail.trimEnd())] : []),
    ...choices.map(({ label }, index) => prose([toned("cyan", `  ${index + 1} `)], oneLine(label))),
    ...(freeText ? [prose(["  "], toned("dim", instructionFor(question)))] : []),
  ];
}

function instructionFor({ choices, freeText }: Worded): string {
  if (choices.length === 0) return "Type your answer.";
  const number = `Type a number from 1 to ${choices.length}`;
  return freeText ? `${number}, or your own words to ${freeText.toLowerCase()}.` : `${number}.`;
}
