import assert from "node:assert/strict";
import { doing } from "../support/project.ts";
import { finish, type Script, writeFile } from "../support/script.ts";
import { scriptedBackend } from "../support/scripted-backend.ts";
import { evaluate, inProject, passesHidden, pathOf } from "./evaluate.ts";
import { type Exercise, EXERCISES } from "./exercises.ts";

const score = (exercise: Exercise, script: Script) => evaluate(exercise, scriptedBackend(script));

describe("the evaluation", () => {
  for (const exercise of EXERCISES) {
    it(`fails ${exercise.name} as it starts, and passes its reference solution`, async () => {
      assert.equal(await inProject(exercise, (cwd) => passesHidden(exercise, cwd)), false);
      const { result, attempts } = await score(
        exercise,
        doing(writeFile(pathOf(exercise), exercise.reference)),
      );
      assert.deepEqual([result, attempts], ["pass", 1]);
    });
  }

  const [median] = EXERCISES;

  it("counts a wrong solution that passes its check and its review as a false done", async () => {
    const wrong = writeFile(pathOf(median), "export const median = () => 2;");
    assert.equal((await score(median, doing(wrong))).result, "false done");
  });

  it("does not count a model that gives up as a false done", async () => {
    assert.equal((await score(median, () => finish("blocked"))).result, "not done");
  });

  it("stops when the provider fails, which is no result", async () => {
    await assert.rejects(
      score(median, () => ({ trouble: "quota" })),
      /quota/,
    );
  });
});
