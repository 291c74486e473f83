// The packaged extension's figures, taken in a real VS Code.
import { statSync } from "node:fs";
import { type Editor, openEditor } from "../editor/harness/editor.ts";
import { packagedVsix } from "../editor/harness/profile.ts";
import { repoWith, write } from "../support/folders.ts";
import { planText } from "../support/project.ts";

const TASKS = 1000;
const ROUNDS = 7;
/** VS Code holds back a tree's refresh that comes within 200 ms of the last. */
const QUIET_MS = 500;

export async function measureEditor(): Promise<
  { name: string; value: number; unit: string; target?: number }[]
> {
  const folder = repoWith({ "PRD.md": planOf(0) });
  const editor = await openEditor({ folder });
  try {
    await editor.openView("Ralph");
    await rowOf(editor, 0).waitFor();
    const refreshes = [];
    for (let round = 1; round <= ROUNDS; round++) refreshes.push(await refreshMs(editor, folder, round));
    return [
      {
        name: "Activation, as VS Code reports it",
        value: await activationMs(editor),
        unit: "ms",
        target: 100,
      },
      {
        name: "Refreshing the view of 1,000 changed tasks",
        value: median(refreshes),
        unit: "ms",
        target: 200,
      },
      {
        name: "Size of the .vsix",
        value: Number((statSync(packagedVsix()).size / 1e6).toFixed(2)),
        unit: "MB",
        target: 2,
      },
    ];
  } finally {
    await editor.close();
  }
}

function planOf(round: number) {
  const criteria = ["It answers 200", "An unknown id answers 404"];
  return planText(
    Array.from({ length: TASKS }, (_, at) => ({ id: `BIG-${at + 1}`, title: `Round ${round}`, criteria })),
  );
}

function rowOf({ page }: Editor, round: number) {
  return page.locator(".part.sidebar").getByText(`BIG-1: Round ${round}`, { exact: true });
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
  }, `BIG-1: Round ${round}`);
  await editor.page.waitForTimeout(QUIET_MS);
  write(folder, { "PRD.md": planOf(round) });
  const start = Date.now();
  await editor.execute("ralph.refresh");
  return (await seen.evaluate(({ at }) => at)) - start;
}

async function activationMs(editor: Editor) {
  await editor.runCommand("Developer: Show Running Extensions");
  const row = editor.page.locator(".runtime-extensions-editor .monaco-list-row", {
    hasText: "Copilot Ralph",
  });
  return Number(/(\d+)ms/.exec(await row.locator(".activation-time").innerText())?.[1]);
}

function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}
