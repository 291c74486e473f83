import assert from "node:assert/strict";
import { git, write } from "../support/folders.ts";
import type { Extras } from "../support/project.ts";
import { writeFile } from "../support/script.ts";
import { attempts, inBothShells, inOneShell, json, project, serving } from "./real-project.ts";

/** Runs a project whose test needs the database that its `.env` names, and gives the answers that it took. */
function answersTaken(answers: string[], extras: (url: string) => Extras) {
  return serving(
    (_, response) => response.end(),
    async (url) => {
      const cwd = await project({
        ".gitignore": ".env\n",
        "package.json": json({ scripts: { test: "node --env-file=.env check.js" } }),
        "check.js": "fetch(process.env.DATABASE_URL);\n",
      });
      write(cwd, { ".env": `DATABASE_URL=${url}\n` });
      const left = [...answers];
      const ask: Extras["ask"] = async ({ kind }) => (kind === "red-check" ? left.shift() : undefined);
      const outcome = await attempts(cwd, [[writeFile("a.js", "")]], { ...extras(url), ask });
      assert.equal(outcome.exitCode, 0, outcome.story);
      assert.equal(git(cwd, "ls-files", ".env"), "");
      return answers.slice(0, answers.length - left.length);
    },
  );
}

describe("a project that needs its .env and a local database", () => {
  inBothShells("is an answer away from each", [], async (shell) => {
    const needed = shell.sandbox && process.platform === "linux" ? ["copy", "unconfined"] : ["copy"];
    assert.deepEqual(await answersTaken(["copy", "unconfined"], () => shell), needed);
  });

  inOneShell("reaches a port that is allowed with no question about it", [], async (shell) => {
    const extras = (url: string) => ({ ...shell, allowHost: [`localhost:${new URL(url).port}`] });
    assert.deepEqual(await answersTaken(["copy", "unconfined"], extras), ["copy"]);
  });
});
