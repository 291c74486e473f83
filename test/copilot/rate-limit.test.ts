import assert from "node:assert/strict";
import { newCopilotClient, withProvider } from "../../src/copilot/client.ts";
import { runPlan } from "../../src/index.ts";
import { diligent, projectWith } from "../support/project.ts";
import { startProvider } from "../support/provider-server.ts";
import { call } from "../support/script.ts";
import { until } from "../support/until.ts";

describe("a rate limit that the runtime waits out by itself", () => {
  it("holds the other jobs until that request is answered", async () => {
    const waiting = new Set<string | undefined>();
    const asked: string[] = [];
    const provider = await startProvider(async (seen) => {
      if (seen.role === "reviewer") return diligent(seen);
      const isFirst = !asked.includes(`${seen.task} asks`);
      asked.push(`${seen.task} asks`);
      if (seen.task === "B-1" && isFirst) {
        await until("the first is limited", () => waiting.has("A-1"));
        return call("list_files");
      }
      if (isFirst) {
        await until("both have asked", () => asked.length === 2);
        return { trouble: "rate-limit", retryAfterMs: 1000 };
      }
      if (seen.task === "A-1") await until("the second is held", () => waiting.has("B-1"));
      asked.push(`${seen.task} is answered`);
      return diligent(seen);
    });
    const backend = newCopilotClient(withProvider({ baseUrl: provider.url }));
    const { exitCode } = await runPlan({
      backend,
      cwd: projectWith(["A-1", "B-1"].map((id) => ({ id, after: [] }))),
      sandbox: false,
      onEvent: (event) => event.type === "waiting" && waiting.add(event.task),
    }).finally(() => Promise.all([backend.close(), provider.close()]));
    assert.deepEqual([exitCode, ...asked.slice(2, 5)], [0, "A-1 asks", "A-1 is answered", "B-1 asks"]);
  });
});
