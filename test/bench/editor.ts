// The packaged extension's figures, taken in a real VS Code.
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Editor, openEditor } from "../editor/harness/editor.ts";
import { packagedVsix } from "../editor/harness/profile.ts";
import type { Vitals } from "../editor/model-extension/vitals.ts";
import { repoWith, write } from "../support/folders.ts";
import { commitAll, landed, planText } from "../support/project.ts";
import { finish, withLenientReviewer, writeFile } from "../support/script.ts";
import { until } from "../support/until.ts";
import type { Figure } from "./table.ts";

const TASKS = 1000;
const ROUNDS = 7;
const LOADS = 5;
/** VS Code holds back a tree's refresh that comes within 200 ms of the last. */
const QUIET_MS = 500;
const STREAMING = { tasks: 500, jobs: 4, forMs: 30_000, warmMs: 10_000, replyMs: 200, replies: 6 };
const STREAMING_SETTINGS = {
  "ralph.jobs": STREAMING.jobs,
  "ralph.model": "scripted-large",
  "ralph.allowAllCommands": true,
};

/** Each reply streams 200 words, a part each. */
const talkative = withLenientReviewer(async ({ task, step }) => {
  await sleep(STREAMING.replyMs);
  const work = step < STREAMING.replies ? writeFile(`${task}.txt`, `${step}\n`) : finish();
  return { text: "This is one of many lines that I will say.\n".repeat(20), calls: [work] };
});

type Part = (editor: Editor, folder: string) => Promise<Figure[]>;

const PARTS = { activation, refresh, streaming } satisfies Record<string, Part>;

export type EditorPart = keyof typeof PARTS;

/** Each part has a window of its own, with the view open on a plan of 1,000 tasks. */
export async function measureEditor(part: EditorPart): Promise<Figure[]> {
  const folder = repoWith({ "PRD.md": planOf(0) });
  const editor = await openEditor({ folder, script: talkative, settings: STREAMING_SETTINGS });
  try {
    await editor.openView("Ralph");
    await rowOf(editor, 0).waitFor();
    return await PARTS[part](editor, folder);
  } finally {
    await editor.close();
  }
}

async function activation(editor: Editor): Promise<Figure[]> {
  const loads = [];
  for (let load = 0; load < LOADS; load++)
    loads.push({ reported: await activationMs(editor), own: await editor.ownActivationMs() });
  const megabytes = Number((statSync(packagedVsix()).size / 1e6).toFixed(2));
  return [
    {
      name: `Activation as VS Code reports it, the median of ${LOADS} window loads`,
      value: median(loads.map(({ reported }) => reported)),
      unit: "ms",
      target: 100,
    },
    {
      name: "Of that, loading and activating our own code",
      value: Math.round(median(loads.map(({ own }) => own))),
      unit: "ms",
    },
    { name: "Size of the .vsix", value: megabytes, unit: "MB", target: 2 },
  ];
}

async function refresh(editor: Editor, folder: string): Promise<Figure[]> {
  const rounds = [];
  for (let round = 1; round <= ROUNDS; round++) rounds.push(await refreshMs(editor, folder, round));
  return [
    { name: "Refreshing the view of 1,000 changed tasks", value: median(rounds), unit: "ms", target: 200 },
  ];
}

/** A run in the window, with the view, the plan and a transcript open. Memory counts from the fourth landing. */
async function streaming(editor: Editor, folder: string): Promise<Figure[]> {
  const tasks = Array.from({ length: STREAMING.tasks }, (_, at) => ({ id: `RUN-${at + 1}`, after: [] }));
  commitAll(folder, { "PRD.md": planText(tasks, { checks: ["true"] }) });
  await editor.openFile("PRD.md");
  await editor.execute("ralph.start");
  await until("the first tasks have landed", () => landed(folder).length >= STREAMING.jobs, 120_000);
  const newest = editor.requests.at(-1)?.task;
  await editor.execute("workbench.action.newGroupRight");
  await editor.execute("ralph.showTranscript", { task: newest });
  const [before, landedBefore] = [await editor.vitals(), landed(folder).length];
  const requestsBefore = editor.requests.length;
  await sleep(STREAMING.warmMs);
  const warm = await editor.vitals();
  await sleep(STREAMING.forMs - STREAMING.warmMs);
  const replies = editor.requests.length - requestsBefore;
  if (replies === 0)
    throw new Error(`Nothing streamed: ${(await editor.invokeTool("ralph_status")).slice(0, 2000)}`);
  const [after, landedAfter] = [await editor.vitals(), landed(folder).length];
  await editor.invokeTool("ralph_stop");
  const worst = (block: keyof Vitals) => Math.round(Math.max(warm[block], after[block]));
  const growthOf = (part: keyof Vitals, since = before) =>
    Number(((after[part] - since[part]) / 1e6).toFixed(1));
  const load = `${STREAMING.tasks} tasks, ${STREAMING.jobs} jobs streaming for ${STREAMING.forMs / 1000} s`;
  return [
    {
      name: `Longest block of the extension host: ${load}`,
      value: worst("longestBlockMs"),
      unit: "ms",
      target: 50,
    },
    { name: "The same, in CPU time", value: worst("longestWorkMs"), unit: "ms", target: 50 },
    { name: "Growth of its heap meanwhile", value: growthOf("heapBytes"), unit: "MB" },
    { name: "Of that, compiled code", value: growthOf("codeBytes"), unit: "MB" },
    {
      name: `Growth after the first ${STREAMING.warmMs / 1000} s`,
      value: growthOf("heapBytes", warm),
      unit: "MB",
    },
    { name: "Replies streamed meanwhile", value: replies, unit: "replies" },
    { name: "Tasks landed meanwhile", value: landedAfter - landedBefore, unit: "tasks" },
  ];
}

function planOf(round: number) {
  const criteria = ["It answers 200", "An unknown id answers 404"];
  return planText(
    Array.from({ length: TASKS }, (_, at) => ({ id: `BIG-${at + 1}`, title: `Round ${round}`, criteria })),
  );
}

function rowOf({ page }: Editor, round: number) {
  return page.locator(".part.sidebar").getByText(`Round ${round}`, { exact: true }).first();
}

/** From the Refresh command to the new text in the page: reading, parsing, the trip to the window and drawing. */
async function refreshMs(editor: Editor, folder: string, round: number) {
  const seen = await editor.page.evaluateHandle((text) => {
    const at = new Promise<number>((resolve) => {
      const sideBar = document.querySelector(".part.sidebar") as Element;
      new MutationObserver(() => sideBar.textContent?.includes(text) && resolve(Date.now())).observe(
        sideBar,
        {
          subtree: true,
          childList: true,
          characterData: true,
        },
      );
    });
    return { at };
  }, `Round ${round}`);
  await editor.page.waitForTimeout(QUIET_MS);
  write(folder, { "PRD.md": planOf(round) });
  const start = Date.now();
  await editor.execute("ralph.refresh");
  return (await seen.evaluate(({ at }) => at)) - start;
}

async function activationMs(editor: Editor) {
  await editor.reload();
  await rowOf(editor, 0).waitFor();
  await editor.runCommand("Developer: Show Running Extensions");
  const row = editor.page.locator(".runtime-extensions-editor .monaco-list-row", {
    hasText: "Copilot Ralph",
  });
  return Number(/(\d+)ms/.exec(await row.locator(".activation-time").innerText())?.[1]);
}

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}
