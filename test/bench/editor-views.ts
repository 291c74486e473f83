// Each view at the usual size and at ten times that, from its command to its content being on the page.
import { type Editor, openEditor } from "../editor/harness/editor.ts";
import { run } from "../support/project.ts";
import { finish, withLenientReviewer, writeFile } from "../support/script.ts";
import { until } from "../support/until.ts";
import { median } from "./editor.ts";
import { FILES, lengthenJournal, projectAt, TASKS } from "./scale.ts";
import { table, times } from "./table.ts";

/** A usual task takes this many steps, and writes a file in each. */
const STEPS = 5;
const REOPENINGS = 3;

interface View {
  /** Brings the window to where the clock starts. */
  prepare?: () => Promise<unknown>;
  open: () => Promise<unknown>;
  isShown: () => Promise<boolean>;
}

export async function views() {
  const [usual, large] = [await costsAt(1), await costsAt(10)];
  return table(
    [
      "View",
      `${TASKS} tasks, ${FILES} files (ms)`,
      "Ten times that (ms)",
      "Ratio",
      "First time (ms)",
      "First at ten times (ms)",
      "Peak (MB)",
      "Peak at ten times (MB)",
    ],
    usual.map(({ name, ms, firstMs, megabytes }, at) => {
      const more = large[at];
      return [name, ms, more.ms, more.ms / ms, firstMs, more.firstMs, megabytes, more.megabytes];
    }),
  );
}

async function costsAt(size: number) {
  const { folder, task } = await projectWithHistory(size);
  const editor = await openEditor({ folder, settings: { "ralph.model": "scripted" } });
  try {
    await editor.page.locator(".statusbar-item", { hasText: /Ralph \d/ }).waitFor();
    const costs = [];
    for (const [name, view] of Object.entries(viewsOf(editor, task)))
      costs.push({ name, ...(await costOf(editor, name, view)) });
    return costs;
  } finally {
    await editor.close();
  }
}

/** Every done task has a usual history, and that of `task` is `size` times as long. */
async function projectWithHistory(size: number) {
  const { cwd, ids } = projectAt(size);
  const [usual, long] = ids.slice(-4);
  const script = withLenientReviewer(({ task, step }) => ({
    text: "This is one of many lines that I will say.\n".repeat(20),
    calls: [
      step < STEPS * (task === long ? size : 1)
        ? writeFile(`${task}/part${step}.txt`, "A line of the part.\n".repeat(50))
        : finish(),
    ],
  }));
  const { exitCode, reason } = await run(cwd, script, { task: [usual, long] });
  if (exitCode) throw new Error(reason);
  await lengthenJournal(cwd, usual, ids.slice(0, -4));
  return { folder: cwd, task: long };
}

function viewsOf(editor: Editor, task: string): Record<string, View> {
  const { page, execute } = editor;
  const has = (selector: string, hasText?: RegExp) => () =>
    page.locator(selector, { hasText }).first().isVisible();
  // Unlike `pageText`, this does not wait for a frame, which Playwright does in ever longer steps.
  const pageSays = (text: string) => async () => {
    const frames = page.frames().filter((frame) => frame.parentFrame()?.parentFrame());
    const texts = frames.map((frame) => frame.evaluate(() => document.body.innerText).catch(() => ""));
    return (await Promise.all(texts)).join().includes(text);
  };
  return {
    "Progress tree": {
      prepare: () => execute("workbench.action.closeSidebar"),
      open: () => execute("ralph.progress.focus"),
      isShown: has(".part.sidebar .monaco-list-row", /T-1 · done/),
    },
    "Code lenses on the plan": {
      open: () => editor.openFile("PRD.md"),
      isShown: has(".codelens-decoration", /Show Evidence/),
    },
    "A problem typed into the plan": {
      prepare: () => editor.openFile("PRD.md").then(() => execute("cursorBottom")),
      open: () => execute("type", { text: "### T-1: The same id again" }),
      isShown: has(".squiggly-error"),
    },
    "The list to pick a task from": {
      open: () => execute("ralph.showEvidence"),
      isShown: has(".quick-input-list .monaco-list-row", /T-1:/),
    },
    "A task's changes": {
      open: () => execute("ralph.showChanges", { task }),
      isShown: has(".multiDiffEntry .view-line", /A\sline/),
    },
    "A task's transcript": {
      open: () => execute("ralph.showTranscript", { task }),
      isShown: has(".view-line", /Landed\sas/),
    },
    "A task's evidence": { open: () => execute("ralph.showEvidence", { task }), isShown: pageSays("Checks") },
    "Report and timeline": { open: () => execute("ralph.showReport"), isShown: pageSays("In all") },
    Doctor: { open: () => execute("ralph.doctor"), isShown: pageSays("would stop a run") },
  };
}

async function costOf(editor: Editor, name: string, view: View) {
  await editor.vitals();
  const openings = [];
  for (const _ of times(1 + REOPENINGS)) openings.push(await openingMs(editor, name, view));
  const [firstMs, ...later] = openings;
  return { firstMs, ms: median(later), megabytes: Math.round((await editor.vitals()).peakBytes / 2 ** 20) };
}

async function openingMs(editor: Editor, name: string, { prepare, open, isShown }: View) {
  await prepare?.();
  await until(`${name} is out of sight`, async () => !(await isShown()));
  const start = performance.now();
  // A command that asks ends only when its list is closed.
  const opened = open();
  await until(`${name} is shown`, isShown);
  const ms = Math.round(performance.now() - start);
  await editor.execute("workbench.action.closeQuickOpen");
  await opened;
  await editor.execute("workbench.action.revertAndCloseActiveEditor");
  return ms;
}
