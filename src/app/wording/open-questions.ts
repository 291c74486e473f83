import type { Order } from "../../loop/run/orders.ts";
import type { AskedQuestion } from "../../loop/run/questions.ts";
import type { RunState } from "../../loop/run/state.ts";
import { type Worded, wordQuestion } from "./questions.ts";

/** A run that a face can see and steer, in this process or another. */
export interface SteeredRun {
  /** Never used again, so that a late answer cannot reach another run's question. */
  readonly id: string;
  readonly state: RunState;
  steer(order: Order): Promise<void>;
}

export interface OpenQuestion<Run extends SteeredRun = SteeredRun> extends Worded {
  /** Names it among the questions of all runs. */
  ref: string;
  run: Run;
  asked: AskedQuestion;
}

export function openQuestion<Run extends SteeredRun>(run: Run, asked: AskedQuestion): OpenQuestion<Run> {
  const idOf = (key: string): string => run.state.tasks.get(key)?.id ?? key;
  return { ...wordQuestion(asked, idOf), ref: `${run.id}/${asked.id}`, run, asked };
}

export function openQuestions<Run extends SteeredRun>(runs: readonly Run[]): OpenQuestion<Run>[] {
  return runs.flatMap((run) => [...run.state.questions.values()].map((asked) => openQuestion(run, asked)));
}

/** The answer that these words give: a choice that they name, else the one that they are a `shorthand` for, else free text. */
export function answerIn(
  words: string,
  { choices, freeText }: Worded,
  shorthand?: { answer: string },
): string | undefined {
  const said = words.trim();
  const choice = choices.find(({ answer, label }) =>
    [answer, label].some((name) => name.toLowerCase() === said.toLowerCase()),
  );
  return (choice ?? shorthand)?.answer ?? (freeText && said ? said : undefined);
}

/** False when the question has closed meanwhile. */
export async function giveAnswer({ run, asked }: OpenQuestion, answer: string): Promise<boolean> {
  if (!run.state.questions.has(asked.id)) return false;
  await run.steer({ type: "answer", question: asked.id, answer });
  return true;
}
