// Gives one exercise to the loop, and judges what it calls done by a test that no model has seen.
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { tokensOf } from "../../src/agent/usage.ts";
import { type Backend, runPlan, type RunPlanOptions } from "../../src/index.ts";
import { git } from "../../src/repo/git.ts";
import { plainShell } from "../../src/shell/bash.ts";
import { openSandbox } from "../../src/shell/sandbox.ts";
import type { Exercise } from "./exercises.ts";

export interface Score {
  result: "pass" | "false done" | "not done";
  attempts: number;
  tokens: number;
}

export const pathOf = ({ name }: Exercise) => `src/${name}.js`;

/** Throws when the run ends for a reason that says nothing of the model, such as a refused key. */
export function evaluate(exercise: Exercise, backend: Backend, options: RunPlanOptions = {}): Promise<Score> {
  return inProject(exercise, async (cwd) => {
    const { outcome, reason, iterations, usage } = await runPlan({ ...options, backend, cwd });
    if (outcome === "failed" || outcome === "cancelled") throw new Error(reason);
    const isDone = outcome === "complete";
    const result = !isDone ? "not done" : (await passesHidden(exercise, cwd)) ? "pass" : "false done";
    return { result, attempts: iterations, tokens: tokensOf(usage) };
  });
}

export async function inProject<T>(exercise: Exercise, use: (cwd: string) => Promise<T>) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "ralph-eval-")));
  const root = join(folder, "project");
  const files = {
    "package.json": `{ "type": "module" }\n`,
    [pathOf(exercise)]: `${exercise.start}\n`,
    "test.js": testOf(exercise, exercise.visible),
    "PRD.md": planOf(exercise),
  };
  try {
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await writeFile(join(root, path), text);
    }
    await git({ root }, ["init", "--quiet"]);
    const settings = { "user.name": "Eval", "user.email": "eval@example.com", "commit.gpgSign": "false" };
    for (const setting of Object.entries(settings)) await git({ root }, ["config", ...setting]);
    await git({ root }, ["add", "--all"]);
    await git({ root }, ["commit", "--message", "Start"]);
    return await use(root);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** It runs a model's code, so it is confined like a check. */
export async function passesHidden(exercise: Exercise, cwd: string) {
  await writeFile(join(cwd, "hidden.js"), testOf(exercise, exercise.hidden));
  const tempDir = await mkdtemp(join(dirname(cwd), "tmp-"));
  const sandbox = await openSandbox({ cwd, hidden: [], allowedHosts: [] });
  const shell = "close" in sandbox ? sandbox : plainShell;
  try {
    const reach = { writable: [cwd], readOnly: [], tempDir };
    const logFile = join(tempDir, "hidden.log");
    return (await shell.run({ command: "node hidden.js", cwd, timeoutMs: 30_000, logFile, reach })).ok;
  } finally {
    if ("close" in sandbox) await sandbox.close();
  }
}

function testOf(exercise: Exercise, assertions: string) {
  return `import { deepStrictEqual as equal, throws } from "node:assert";
import { ${exercise.name} } from "./${pathOf(exercise)}";

${assertions}
`;
}

function planOf(exercise: Exercise) {
  return `# Feature: ${exercise.title}

## Checks

\`\`\`sh
node test.js
\`\`\`

## Tasks

### EVAL-1: ${exercise.title}

Change \`${exercise.name}\` in \`${pathOf(exercise)}\`, with no dependency. Add your tests to \`test.js\`.

**Acceptance Criteria**:

${exercise.criteria.map((criterion) => `- [ ] ${criterion}`).join("\n")}
`;
}
