import assert from "node:assert/strict";
import { git, read } from "../support/folders.ts";
import { landed } from "../support/project.ts";
import { call, finish, type Script, verdict } from "../support/script.ts";
import { until } from "../support/until.ts";
import { expressProject, healthPlan, healthWork } from "./express-project.ts";
import { gate, sharedEditor } from "./harness/session.ts";

describe("from one sentence to reviewed commits", () => {
  const folder = expressProject();
  const secondReview = gate();
  const script: Script = async (seen) => {
    const { role, task, step, brief } = seen;
    if (role === "reviewer") {
      if (task === "HEALTH-002") await secondReview.opened;
      return verdict(seen, true);
    }
    if (role === "executor") return [...healthWork[task as keyof typeof healthWork], finish()];
    if (brief.includes("never mind")) return { trouble: "silent" };
    if (brief.includes("The change that is wanted")) {
      const [, , last] = (healthPlan.args as { tasks: object[] }).tasks;
      return call("submit_plan", {
        title: "",
        overview: "",
        tasks: [{ ...last, title: "Document the endpoint" }],
      });
    }
    const question = call("ask_user", {
      question: "Should it need a login?",
      suggestions: ["No login", "Admins only"],
    });
    return [call("read_file", { path: "src/app.js" }), question, healthPlan][step] ?? "";
  };
  const { editor, chatSays, viewShows, welcomeSays, statusShows, notified } = sharedEditor(() => ({
    folder,
    script,
    settings: { "editor.minimap.enabled": false, "editor.wordWrap": "on" },
  }));

  it("welcomes a project with no plan, and says what to do when started there", async () => {
    await editor.openView("Ralph");
    await welcomeSays(/Plan a Feature/);
    await editor.runCommand("Ralph: Start Ralph Loop");
    await notified(/There is no plan here yet/);
    await editor.screenshot("welcome");
  });

  it("stops planning when the chat request is cancelled", async () => {
    await editor.sendChat("@RalphPlanner never mind");
    await viewShows(/Planning/);
    await editor.execute("workbench.action.chat.cancel");
    await welcomeSays(/Plan a Feature/);
    assert.equal(git(folder, "status", "--short"), "");
    await editor.execute("workbench.action.chat.newChat");
  });

  it("plans from chat, takes an answer there, and opens the plan", async () => {
    await editor.sendChat("@RalphPlanner add a /health endpoint that returns status and a timestamp");
    await chatSays(/Should it need a login\?/);
    await editor.chatReply();
    await viewShows(/^Should it need a login\?/);
    await editor.widenSideBars(90);
    await editor.screenshot("planner-question");
    await editor.sendChat("@RalphPlanner anyone may call it");
    await chatSays(/Wrote PRD\.md with 3 tasks.*Start Ralph Loop/);
    assert.match(editor.requests.at(-1)?.results.at(-1) ?? "", /anyone may call it/);
    await until("the plan is open", async () => (await editor.activeFile())?.path.endsWith("PRD.md"));
    await viewShows(/Build the report \| HEALTH-001 · pending/);
    await editor.screenshot("planned");
  });

  it("revises the plan from a follow-up", async () => {
    await editor.sendChat("@RalphPlanner give the last task a clearer title");
    await chatSays(/Revised PRD\.md.*Start Ralph Loop/);
    await viewShows(/Document the endpoint \| HEALTH-003/);
  });

  it("opens a task in the plan, and follows edits as they are typed", async () => {
    const line = read(folder, "PRD.md").split("\n").indexOf("### HEALTH-001: Build the report") + 1;
    await editor.clickRow("HEALTH-001", async () => (await editor.activeFile())?.line === line);
    await editor.type(" object", "End");
    await viewShows(/Build the report object \| HEALTH-001/);
  });

  it("makes three commits of three tasks while the user edits another file", async () => {
    await editor.clickChatButton("Start Ralph Loop");
    await until("the run asks or works", async () => {
      const asks = (await editor.chatButtons()).includes("Ask Each Time");
      if (asks) await editor.clickChatButton("Ask Each Time");
      return asks || editor.requests.some(({ role }) => role === "executor");
    });
    await viewShows(/Add the route \| HEALTH-002 · in review[^]*attempt 1 · \d+s · [\d.]+k? tokens/);
    await statusShows(/Ralph 1\/3 · iteration 2/);
    await chatSays(/npm test.*HEALTH-001 landed as/);
    await editor.screenshot("running-dark");
    await editor.setTheme("light");
    await editor.screenshot("running-light");

    await editor.openFile("notes.txt");
    await editor.type("Mine: ");
    await editor.execute("workbench.action.files.save");
    secondReview.open();
    await chatSays(/Every task is done.*Review the Whole Feature/);
    await statusShows(/Ralph 3\/3/);
    await editor.screenshot("finished-light");

    assert.deepEqual(landed(folder), ["HEALTH-001", "HEALTH-002", "HEALTH-003"]);
    assert.equal(git(folder, "rev-list", "--count", "HEAD"), "4");
    assert.match(git(folder, "log", "--format=%s"), /build the report object \(HEALTH-001\)/);
    assert.equal(git(folder, "status", "--short"), " M notes.txt");
    assert.equal(read(folder, "notes.txt"), "Mine: Ideas\n");
  });

  it("reviews the whole feature", async () => {
    await editor.clickChatButton("Review the Whole Feature");
    await chatSays(/The whole feature passed its review/);
  });
});
