import { runInHost } from "./harness/in-host.ts";

describe("the back end on vscode.lm", () => {
  it("keeps the back end contract, and its own, in a real extension host", async () => {
    await runInHost(new URL("lm.host.ts", import.meta.url), { ralph: false });
  });
});
