import { createInterface } from "node:readline";
import { answerIn } from "../../app/wording/open-questions.ts";
import type { Worded } from "../../app/wording/questions.ts";
import { EXIT_CODES } from "../../loop/run/outcome.ts";
import { oneLine } from "../../shell/plain-text.ts";
import { type Line, type Output, prose, styled } from "./output.ts";

const SHORT_FORMS = new Map(Object.entries({ yes: ["y"], once: ["y", "yes"], no: ["n"] }));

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
  reader.on("SIGINT", () => process.emit("SIGINT", "SIGINT") || cancel(output));
  try {
    reader.prompt();
    for await (const typed of reader) {
      const answer = answerTo(question, typed.trim());
      if (answer) return answer;
      output.print([prose([], styled("yellow", instructionFor(question)))]);
      reader.prompt();
    }
    return undefined;
  } finally {
    reader.close();
    output.print([""]);
  }
}

/** Outside a run nothing listens for Ctrl+C, and the command must not go on as if it had been told no. */
function cancel(output: Output): never {
  output.print([""]);
  process.exit(EXIT_CODES.cancelled);
}

/** A question of yes or no. With nobody to ask, the answer is no. */
export async function confirm(
  output: Output,
  text: string,
  labels: { yes: string; no: string },
): Promise<boolean> {
  const choices = Object.entries(labels).map(([answer, label]) => ({ answer, label }));
  return output.attended && (await prompt(output, { text, choices })) === "yes";
}

/** Besides its name and its label, a choice has a number here, and some have a short form. */
export function answerTo(question: Worded, typed: string): string | undefined {
  const { choices } = question;
  const short = choices.find(({ answer }) => SHORT_FORMS.get(answer)?.includes(typed.toLowerCase()));
  const numbered = /^\d+$/.test(typed) ? choices[Number(typed) - 1] : undefined;
  return answerIn(typed, question, short ?? numbered);
}

function questionLines(question: Worded): Line[] {
  const { text, detail, choices, freeText } = question;
  return [
    "",
    prose([styled("yellow", "? ")], styled("bold", text)),
    ...(detail ? [prose(["    "], detail.trimEnd())] : []),
    ...choices.map(({ label }, index) => prose([styled("cyan", `  ${index + 1} `)], oneLine(label))),
    ...(freeText ? [prose(["  "], styled("dim", instructionFor(question)))] : []),
  ];
}

function instructionFor({ choices, freeText }: Worded): string {
  if (choices.length === 0) return "Type your answer.";
  const number = `Type a number from 1 to ${choices.length}`;
  return freeText ? `${number}, or your own words to ${freeText.toLowerCase()}.` : `${number}.`;
}
