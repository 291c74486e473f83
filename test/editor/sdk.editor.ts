import assert from "node:assert/strict";
import { globSync } from "tinyglobby";
import { diligent, landed, projectWith } from "../support/project.ts";
import { startProvider } from "../support/provider-server.ts";
import { until } from "../support/until.ts";
import { root } from "./harness/profile.ts";
import { sharedEditor } from "./harness/session.ts";

describe("an editor with no model of its own", () => {
  // A repository's own settings may not choose the back end.
  const folder = projectWith(["A-1"], { ".vscode/settings.json": '{ "ralph.backend": "sdk" }' });
  let provider: Awaited<ReturnType<typeof startProvider>>;
  before(async () => void (provider = await startProvider(diligent)));
  after(() => provider.close());
  const { editor, notified } = sharedEditor(() => ({
    folder,
    models: [],
    settings: { "ralph.allowAllCommands": true },
  }));

  it("says that there is no model, and what to do", async () => {
    await editor.runCommand("Ralph: Start Ralph Loop");
    await notified(/No language model is available\. Sign in/);
  });

  it("runs on the SDK with the user's provider, and a key from secret storage", async () => {
    const [runtime] = globSync("node_modules/@github/copilot-sdk-*/prebuilds/*/copilot-runtime{,.exe}", {
      cwd: root,
      absolute: true,
    });
    await editor.configure("ralph.runtimePath", runtime);
    await editor.configure("ralph.backend", "sdk");
    await editor.configure("ralph.provider.baseUrl", provider.url);
    await editor.configure("ralph.model", "scripted");
    await editor.runCommand("Ralph: Set Provider Key");
    await editor.answerInput("key-for-the-test");
    await until("the key is stored", async () => (await editor.statusBar()).includes("The key is stored."));
    await editor.runCommand("Ralph: Start Ralph Loop");
    await notified(/Every task is done/);
    assert.deepEqual(landed(folder), ["A-1"]);
    assert.equal(provider.raw[0]?.headers.authorization, "Bearer key-for-the-test");
  });
});
