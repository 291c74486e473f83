import assert from "node:assert/strict";
import { write } from "../../support/folders.ts";
import { briefs, inTurn, projectWith, run } from "../../support/project.ts";
import { finish, writeFile } from "../../support/script.ts";

describe("the Executor's brief", () => {
  it("holds its own task, its files and earlier notes, after instructions that never change", async () => {
    const cwd = projectWith(
      [
        { id: "A-1", description: "Change `app.txt`, `big.md` and `.env`." },
        { id: "A-2", description: "The second body." },
      ],
      { "big.md": "a long line of text\n".repeat(5000), "AGENTS.md": "Use tabs.", "design.md": "" },
    );
    write(cwd, { ".env": "SECRET=1", ".worktreeinclude": ".env" });
    const result = await run(
      cwd,
      inTurn(
        [writeFile("AGENTS.md", "Use tabs."), writeFile("a", ""), finish("done", "Done.", "The port is 81.")],
        [writeFile("b", ""), finish()],
      ),
    );
    const [first = "", second = ""] = briefs(result);
    assert.match(
      first,
      /It is there[^]*design\.md[^]*app\.txt\n```\nfine[^]*big\.md \(500\d lines, not shown\)/,
    );
    assert.doesNotMatch(first, /second body|SECRET/);
    assert.match(second, /second body[^]*The port is 81/);

    const instructions = new Set(result.requests.map((seen) => seen.instructions));
    assert.equal(instructions.size, 2);
    for (const text of instructions) assert.match(text, /Use tabs\.[^]*A sample\./);
  });

  it("names the phase that the task stands under", async () => {
    const cwd = projectWith([], { "PRD.md": "# Shop\n\n## Phase 2: Payments\n\n- [ ] Add the form\n" });
    const [brief = ""] = briefs(await run(cwd, () => ({ trouble: "quota" })));
    assert.match(brief, /Add the form[^]*under: Phase 2: Payments/);
  });

  it("is as small at task 300 as at task 30", async () => {
    async function sizeAt(count: number) {
      const ids = Array.from({ length: count }, (_, at) => `T-${String(at + 1).padStart(3, "0")}`);
      const done = ids.slice(0, -1);
      const progress = [
        "## Tasks",
        ...done.map((id) => `- [x] ${id}`),
        "## Notes",
        ...done.map((id) => `- ${id}: A thing to know.`),
      ];
      const cwd = projectWith(ids, { "PROGRESS.md": progress.join("\n") });
      const [seen] = (await run(cwd, () => ({ trouble: "quota" }))).requests;
      assert.match(seen?.brief ?? "", /A thing to know/);
      return `${seen?.instructions}${seen?.brief}`.length;
    }
    assert.equal(await sizeAt(300), await sizeAt(30));
  });
});
