import assert from "node:assert/strict";
import { join } from "node:path";
import { folderWith, git, read } from "../support/folders.ts";
import { diligent, landed, projectWith } from "../support/project.ts";
import { codeServer } from "./harness/code-server.ts";
import { sharedEditor } from "./harness/session.ts";

/** The user data of a code-server with a language pack that translates nothing of VS Code's own. */
function userDataFor(locale: string) {
  const pack = folderWith({ "main.i18n.json": JSON.stringify({ contents: {} }) });
  const translations = { vscode: join(pack, "main.i18n.json") };
  const extensions = [{ extensionIdentifier: { id: "ralph-tests.language-pack" }, version: "1.0.0" }];
  return {
    "languagepacks.json": JSON.stringify({ [locale]: { hash: "empty", extensions, translations } }),
    "User/argv.json": JSON.stringify({ locale }),
  };
}

// Desktop VS Code keeps its display language in the home folder, outside the scratch profile.
(codeServer ? describe : describe.skip)("an editor in Traditional Chinese", () => {
  const folder = projectWith(["A-1", "A-2"]);
  const { editor, viewShows, statusShows, notified } = sharedEditor(() => ({
    folder,
    script: diligent,
    settings: { "ralph.allowAllCommands": true, "ralph.model": "scripted" },
    // In the scratch profile, the user data lies beside the extensions.
    extensions: { "../user-data": userDataFor("zh-tw") },
  }));

  it("translates its commands, its view and the end of a run", async () => {
    await editor.clickStatusBar("Ralph 0/2");
    await viewShows(/A-1 · 待處理/);
    await editor.runCommand("Ralph: 啟動 Ralph 迴圈");
    await notified(/所有工作皆已完成，且最終程式碼已通過檢查。/);
    await viewShows(/A-2 · 已完成/);
    await statusShows(/Ralph 2\/2 · 第 2 次迭代/);
    await editor.clickNotification(/所有工作皆已完成/, "顯示報告");
    await editor.page
      .frameLocator("iframe.webview")
      .frameLocator("#active-frame")
      .getByText("時間軸")
      .waitFor();
    await editor.screenshot("traditional-chinese");
  });

  it("writes English to models, commits and PROGRESS.md", () => {
    assert.deepEqual(landed(folder), ["A-1", "A-2"]);
    for (const text of [JSON.stringify(editor.requests), git(folder, "log"), read(folder, "PROGRESS.md")])
      assert.doesNotMatch(text, /\p{Script=Han}/u);
  });
});
