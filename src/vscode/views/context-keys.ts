import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Ralph } from "../ralph.ts";
import { isDone } from "../tasks.ts";

/** Keeps the keys that package.json's `when` clauses read. */
export function setContextKeys({ board }: Ralph): vscode.Disposable {
  let known: Record<string, unknown> = {};
  return board.onChange(({ plans, runs, questions }) => {
    const keys = {
      ready: true,
      hasPlan: plans.length > 0,
      hasDone: plans.some(({ tasks }) => tasks.some(isDone)),
      planFiles: plans.flatMap(({ uri }) => [uri.fsPath, uri.path]),
      canStart: plans.some(({ project }) => !project.loop),
      busy: runs.length > 0,
      looping: runs.some(({ kind, state }) => kind !== "plan" && !state.ending),
      asking: questions.length > 0,
    };
    for (const [name, value] of Object.entries(keys)) {
      if (!isDeepStrictEqual(known[name], value))
        void vscode.commands.executeCommand("setContext", `ralph.${name}`, value);
    }
    known = keys;
  });
}
