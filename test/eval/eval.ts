// Runs the exercises on the provider and model that the CLI would use. Arguments name exercises; with none, all run.
import { parseArgs } from "node:util";
import { backendFor, modelSourceFrom } from "../../src/app/model-source.ts";
import { messageOf } from "../../src/user-error.ts";
import { sum, table } from "../bench/table.ts";
import { evaluate, type Score } from "./evaluate.ts";
import { EXERCISES } from "./exercises.ts";

/** For each exercise, so that a model that wanders cannot run up the bill. */
const LIMITS = { maxTokens: 500_000, timeout: "15m" };

const USAGE = `npm run eval -- [--model M] [--reviewer-model M] [--escalate-model M] [exercise...]
It spends real tokens. The exercises: ${EXERCISES.map(({ name }) => name).join(", ")}`;

async function main() {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    options: { model: text, "reviewer-model": text, "escalate-model": text, help: { type: "boolean" } },
    allowPositionals: true,
  });
  if (values.help) return console.log(USAGE);
  const models = {
    model: values.model,
    reviewerModel: values["reviewer-model"],
    escalateModel: values["escalate-model"],
  };
  const exercises = positionals.length > 0 ? positionals.map(exerciseNamed) : EXERCISES;
  const backend = backendFor(modelSourceFrom({}, process.env));
  const scores: (Score & { name: string })[] = [];
  try {
    for (const exercise of exercises) {
      const score = await evaluate(exercise, backend, { ...LIMITS, ...models });
      console.error(`${exercise.name}: ${score.result}`);
      scores.push({ name: exercise.name, ...score });
    }
  } finally {
    await backend.close();
    if (scores.length > 0) console.log(report(scores));
  }
}

function exerciseNamed(name: string) {
  const exercise = EXERCISES.find((each) => each.name === name);
  if (exercise) return exercise;
  throw new Error(
    `There is no exercise ${name}. Choose from: ${EXERCISES.map((each) => each.name).join(", ")}.`,
  );
}

function report(scores: (Score & { name: string })[]) {
  const count = (wanted: Score["result"]) =>
    `${wanted}: ${scores.filter(({ result }) => result === wanted).length}`;
  return table(
    ["Exercise", "Result", "Attempts", "Tokens"],
    [
      ...scores.map(({ name, result, attempts, tokens }) => [name, result, attempts, tokens]),
      [
        "All",
        [count("pass"), count("false done"), count("not done")].join(", "),
        sum(scores.map(({ attempts }) => attempts)),
        sum(scores.map(({ tokens }) => tokens)),
      ],
    ],
  );
}

await main().catch((error) => {
  console.error(`The evaluation stopped. ${messageOf(error)}`);
  process.exitCode = 1;
});
