import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { folderWith, read } from "../support/folders.ts";
import { diligent, planText } from "../support/project.ts";
import { until } from "../support/until.ts";
import { sharedEditor } from "./harness/session.ts";

describe("what stands in the way of a run", () => {
  const plan = planText(["A-1"], { checks: [] });
  const folder = folderWith({ "PRD.md": plan });
  const { editor, viewShows, welcomeSays, notified } = sharedEditor(() => ({
    script: diligent,
    trusted: false,
    requiresAuthorization: true,
    settings: { "ralph.allowAllCommands": true, "ralph.model": "scripted" },
  }));

  it("asks for a folder when there is none", async () => {
    await editor.openView("Ralph");
    await welcomeSays(/Ralph works in a folder/);
    await editor.runCommand("Ralph: Plan a Feature");
    await notified(/Ralph works in a folder/);
  });

  it("shows the plan of an untrusted folder, and runs nothing", async () => {
    await editor.openFolder(folder);
    await editor.openView("Ralph");
    await viewShows(/A-1 · pending/);
    assert.match(await editor.invokeTool("ralph_plan", { goal: "More" }), /not trusted/);
    await editor.runCommand("Ralph: Start Ralph Loop");
    await notified(/not trusted/);
    await editor.screenshot("untrusted");
    assert.deepEqual(editor.requests, []);

    await editor.clickNotification(/not trusted/, "Manage Trust");
    await editor.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await until("the folder is trusted", async () => !(await editor.statusBar()).includes("Restricted Mode"));
    await editor.execute("workbench.action.closeAllEditors");
    await editor.page.locator(".monaco-modal-editor-block").waitFor({ state: "hidden" });
  });

  it("names a setting that is wrong", async () => {
    await editor.configure("ralph.timeout", "30");
    await editor.execute("ralph.start");
    await notified(/ralph\.timeout is "30", but must be a duration/);
    await editor.configure("ralph.timeout", "");
  });

  it("offers git init, and makes no repository unasked", async () => {
    await editor.execute("ralph.start");
    await editor.clickNotification(/not a git repository/, "No");
    await notified(/Run `git init`/);
    assert.ok(!existsSync(join(folder, ".git")));
  });

  it("says what to do when consent to use the model is refused", async () => {
    await editor.execute("ralph.start");
    await editor.clickNotification(/Run git init there/, "Run git init");
    await editor.answerDialog("Cancel");
    await notified(/was not allowed to use Scripted/);
    assert.equal(read(folder, "PRD.md"), plan);
  });
});
