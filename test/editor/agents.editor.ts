import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { read, repoWith, write } from "../support/folders.ts";
import { until } from "../support/until.ts";
import { healthPlan } from "./express-project.ts";
import { sharedEditor } from "./harness/session.ts";
import { standInAgent } from "./harness/stand-in-agent.ts";
import { appears, textsOf } from "./harness/workbench.ts";

describe("the agent files", () => {
  const folder = repoWith({ "team/README.md": "Our agents\n" });
  const personal = join(homedir(), ".copilot/agents");
  const { editor, chatSays, notified } = sharedEditor(() => ({
    folder,
    script: () => healthPlan,
    settings: { "ralph.model": "scripted" },
    extensions: { "stand-in": standInAgent },
  }));
  after(() => rmSync(personal, { recursive: true, force: true }));
  const rows = () => editor.page.locator(".action-widget .monaco-list-row");

  const openPicker = () =>
    until("the picker is open", async () => {
      await editor.execute("workbench.action.chat.open");
      await editor.execute("workbench.action.chat.openModePicker");
      return await appears(rows().first());
    });
  const offersEachOnce = () =>
    until("the picker has each of our two agents once", async () => {
      await openPicker();
      const names = (await textsOf(rows())).flatMap((text) => /^Ralph[A-Za-z]+/.exec(text) ?? []);
      await editor.page.keyboard.press("Escape");
      return names.sort().join() === "RalphCoordinator,RalphPlanner";
    });
  async function install(target: string) {
    await editor.execute("notifications.clearAll");
    await editor.runCommand("Ralph: Install Agents");
    await editor.pick(target);
  }

  it("are offered with nothing installed, and hand off to a Coordinator that has our tools", async () => {
    await offersEachOnce();
    await openPicker();
    // The list ignores the pointer until that has moved.
    await rows().filter({ hasText: "RalphPlanner" }).hover({ force: true });
    await rows().filter({ hasText: "RalphPlanner" }).click();
    await editor.sendChat("add a health endpoint");
    await chatSays(/RalphPlanner has: ralph_plan ralph_start/);
    await editor.page
      .getByRole("button", { name: /Start Ralph Loop/ })
      .first()
      .click();
    await chatSays(/RalphCoordinator has: ralph_plan ralph_start ralph_status ralph_stop/);
  });

  it("are installed in the project, and a changed one is not overwritten unasked", async () => {
    await install("This Project");
    await notified(/installed in \.github\/agents/);
    await offersEachOnce();
    const path = ".github/agents/ralph-reviewer.agent.md";
    write(folder, { [path]: `${read(folder, path)}\nBe strict.\n` });
    await install("This Project");
    await editor.answerDialog("Keep Mine");
    await notified(/Your own ralph-reviewer\.agent\.md stays/);
    assert.match(read(folder, path), /Be strict/);
  });

  it("may hold a further Planner, which the palette offers", async () => {
    write(folder, {
      ".github/agents/ralph-api-planner.agent.md": "---\nuser-invocable: false\n---\nYou plan APIs.\n",
    });
    await editor.runCommand("Ralph: Plan a Feature");
    await editor.answerInput("add a health endpoint");
    await editor.pick("RalphApiPlanner");
    await notified(/Wrote PRD\.md with 3 tasks/);
    assert.match(editor.requests[0]?.instructions ?? "", /You plan APIs/);
  });

  it("plan through ralph_plan, which replaces an unfinished plan only when the user confirms it", async () => {
    assert.match(await editor.invokeTool("ralph_plan", { goal: "add it again" }), /PRD\.md is not finished/);
    const passed = editor.invokeTool("ralph_start", { answer: "replace" });
    await editor.answerDialog("Archive and Replace It");
    assert.match(await passed, /Wrote PRD\.md with 3 tasks[^]*HEALTH-003 \[pending\]/);
  });

  it("leave the Planner's participant at hand, whose questions a button answers", async () => {
    await editor.sendChat("@RalphPlanner /new add it once more");
    await editor.pick("RalphPlanner");
    await chatSays(/PRD\.md is not finished/);
    await editor.clickChatButton("Keep It");
    await chatSays(/PRD\.md is as it was/);
  });

  it("are installed in a folder of the user's choice, which VS Code is told of", async () => {
    rmSync(join(folder, ".github"), { recursive: true });
    await install("Another Folder");
    await editor.pick("team");
    await until("the folder is entered", async () => (await editor.quickPickItems()).join() === "..");
    await editor.page.getByRole("button", { name: "Install Here" }).click();
    await notified(/installed in team/);
    assert.deepEqual(JSON.parse(read(folder, ".vscode/settings.json"))["chat.agentFilesLocations"], {
      team: true,
    });
    await offersEachOnce();
  });

  it("are installed for all of the user's projects", async () => {
    rmSync(join(folder, "team"), { recursive: true });
    await install("All My Projects");
    await notified(/installed in .*\.copilot\/agents/);
    assert.equal(readdirSync(personal).length, 4);
    await offersEachOnce();
  });

  it("write a plan to a new path through ralph_plan, if plans are kept there", async () => {
    const planTo = (plan: string) => editor.invokeTool("ralph_plan", { goal: "add it", plan });
    assert.match(await planTo("AGENTS.md"), /is not a plan of this project/);
    assert.match(await planTo("specs/health/tasks.md"), /Wrote specs\/health\/tasks\.md with 3 tasks/);
  });
});
