import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { shelfFolder } from "../../src/loop/task/shelf.ts";
import { folderWith } from "../support/folders.ts";
import { begin, diligent, eventsOf, projectWith, run } from "../support/project.ts";
import { until } from "../support/until.ts";

describe("a hint that no Executor has read", () => {
  it("reaches the next run once, from the shelf as a kill would leave it", async () => {
    const cwd = projectWith(["A-1", "A-2"]);
    const [shelf, atKill] = [shelfFolder(join(cwd, ".git/ralph")), folderWith()];
    const first = begin(cwd, () => ({ trouble: "silent" }));
    await until("the task is under way", () => first.requests.length > 0);
    first.steer({ type: "hint", text: "Use dayjs." });
    first.steer({ type: "hint", task: "A-2", text: "Keep it short." });
    await until("both are heard", () => eventsOf(first, "task.hinted").length === 2);
    cpSync(shelf, atKill, { recursive: true });
    first.steer({ type: "stop" });
    await first.finished;
    rmSync(shelf, { recursive: true });
    cpSync(atKill, shelf, { recursive: true });

    const { requests } = await run(cwd, diligent);
    const briefs = requests.filter(({ role }) => role === "executor").map(({ brief }) => brief);
    assert.deepEqual(
      briefs.map((brief) => brief.match(/Use dayjs|Keep it short/g)),
      [["Use dayjs"], ["Keep it short"]],
    );
  });
});
