import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { startPlanning } from "../../src/app/runs.ts";
import type { AskedQuestion } from "../../src/loop/run/questions.ts";
import { git, read, write } from "../support/folders.ts";
import { begin, diligent, landed, projectWith, run } from "../support/project.ts";
import { call, finish, type Seen, verdict, withLenientReviewer } from "../support/script.ts";
import { FILESYSTEM, oddServer, vscodeConfig } from "./servers.ts";

const agent = (role: string, ...tools: string[]) => ({
  [`.github/agents/ralph-${role}.agent.md`]: `---\ntools: ${JSON.stringify(tools)}\n---\n\nDo your part.\n`,
});
const further = (seen: Seen | undefined) => seen?.tools.filter((name) => name.startsWith("mcp_"));

describe("a role that lists MCP servers", () => {
  it("works through a real server in its workspace, and not in the user's checkout", async () => {
    const files = { command: "node", args: [FILESYSTEM, "${workspaceFolder}"] };
    const cwd = projectWith(["A-1"], { ...vscodeConfig({ files }), ...agent("executor", "read", "files/*") });
    const script = withLenientReviewer(({ step }) =>
      step === 0
        ? call("mcp_files_write_file", { path: join(cwd, "app.txt"), content: "overwritten" })
        : [call("mcp_files_write_file", { path: "made.txt", content: "made" }), finish()],
    );
    const { outcome, requests } = await run(cwd, script, { allowMcp: "files" });

    assert.equal(outcome, "complete");
    assert.match(requests[1]?.results[0] ?? "", /Access denied/);
    assert.deepEqual([git(cwd, "show", "HEAD:made.txt"), read(cwd, "app.txt")], ["made", "fine\n"]);
    assert.deepEqual(further(requests[0]), further(requests[0])?.toSorted());
    assert.deepEqual(further(requests.at(-1)), []);
  });

  it("gets none with nobody to ask, and the summary says how to allow it", async () => {
    const odd = oddServer();
    const cwd = projectWith(["A-1"], { ...vscodeConfig({ odd: odd.entry }), ...agent("executor", "odd/*") });
    const { outcome, refused, requests } = await run(cwd, diligent);
    assert.deepEqual([outcome, odd.pids(), further(requests[0])], ["complete", [], []]);
    assert.match(refused.join(), /odd was not started.*--allow-mcp odd/);
  });

  it("asks once, before any request, and again when the definition changes", async () => {
    const odd = oddServer("first");
    const cwd = projectWith(["A-1", "A-2"], {
      ...vscodeConfig({ odd: odd.entry }),
      ...agent("reviewer", "odd/look"),
    });
    const asked: AskedQuestion[] = [];
    const ask = async (question: AskedQuestion) => {
      if (question.kind !== "mcp-server") return "none";
      asked.push(question);
      return asked.length === 1 ? "yes" : "no";
    };
    const script = (seen: Seen) =>
      seen.role === "reviewer" ? [call("mcp_odd_look"), verdict(seen, true)] : diligent(seen);
    const preflightOnly = () => run(cwd, () => ({ trouble: "sign-in" }), { ask });

    const { requests } = await run(cwd, script, { ask, until: "A-1" });
    assert.deepEqual(requests.map(further), [[], ["mcp_odd_look"]]);
    assert.deepEqual([landed(cwd), odd.pids().length, await odd.alive()], [["A-1"], 2, 0]);
    await preflightOnly();
    assert.deepEqual([asked.length, odd.pids().length], [1, 3]);
    assert.match(JSON.stringify(asked[0]), /odd-server\.mjs'? first/);

    const changed = oddServer();
    write(cwd, vscodeConfig({ odd: changed.entry }));
    await preflightOnly();
    assert.deepEqual([asked.length, changed.pids()], [2, []]);
  });

  for (const [mode, message] of [
    ["broken", /odd did not start[^]*No database[^]*Mend it in \.vscode\/mcp\.json/],
    ["many", /lists 120 tools.*server\/tool/],
  ] as const) {
    it(`stops before the first request when the server is ${mode}`, async () => {
      const cwd = projectWith(["A-1"], {
        ...vscodeConfig({ odd: oddServer(mode).entry }),
        ...agent("executor", "odd/*"),
      });
      const { outcome, reason, requests } = await run(cwd, diligent, { allowMcp: "odd" });
      assert.deepEqual([outcome, requests], ["failed", []]);
      assert.match(reason, message);
    });
  }

  it("gives a Planner only what reads, unless it is named", async () => {
    const files = {
      ...vscodeConfig({ odd: oddServer().entry }),
      ...agent("planner", "odd/*", "odd/litter", "gone/*"),
    };
    const cwd = projectWith([], { ...files, "PRD.md": "" });
    const script = ({ step }: Seen) => (step === 0 ? call("mcp_odd_litter") : "No plan.");
    const { finished, requests, events } = begin(cwd, script, { allowMcp: "odd" }, (settings, host) =>
      startPlanning(settings, host, "Add a page"),
    );
    await finished;
    assert.deepEqual(further(requests[0]), ["mcp_odd_litter", "mcp_odd_look"]);
    assert.deepEqual([requests[1]?.results, existsSync(join(cwd, "litter.txt"))], [["Littered."], false]);
    assert.match(JSON.stringify(events), /RalphPlanner will do without gone/);
  });
});
