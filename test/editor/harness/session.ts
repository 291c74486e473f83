import { until } from "../../support/until.ts";
import { type Editor, type EditorOptions, openEditor } from "./editor.ts";

/** One editor for all the tests of a suite. A test that fails leaves a screenshot. */
export function sharedEditor(options: () => EditorOptions | Promise<EditorOptions>) {
  const editor = {} as Editor;
  before(async () => void Object.assign(editor, await openEditor(await options())));
  afterEach(async function () {
    const test = this.currentTest;
    if (test?.state === "failed")
      await editor.screenshot(`failed-${test.title.replaceAll(/\W+/g, "-").slice(0, 40)}`);
    await editor.execute("notifications.clearAll");
  });
  after(() => editor.close?.());

  const sees = async (look: () => Promise<string | string[]>, pattern: RegExp) => {
    let seen = "";
    const matches = async () => pattern.test((seen = [await look()].flat().join("\n")));
    await until(String(pattern), matches).catch(() => {
      throw new Error(`Expected ${pattern}, but saw:\n${seen}`);
    });
    return seen;
  };
  const rows = async () =>
    (await editor.treeRows()).map(({ label, description }) => `${label} | ${description}`);
  return {
    editor,
    sees,
    chatSays: (pattern: RegExp) => sees(editor.chatText, pattern),
    viewShows: (pattern: RegExp) => sees(rows, pattern),
    welcomeSays: (pattern: RegExp) => sees(editor.welcomeText, pattern),
    statusShows: (pattern: RegExp) => sees(editor.statusBar, pattern),
    notified: (pattern: RegExp) =>
      sees(() => editor.notifications(), pattern).finally(editor.closeNotifications),
  };
}

/** Holds a scripted model back until the test has looked. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}
