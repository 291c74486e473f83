import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { type EditorOptions, openEditor } from "./editor.ts";
import { bundle } from "./profile.ts";
import type { Results } from "./suite-runner.ts";

const manifest = {
  name: "suite",
  version: "1.0.0",
  publisher: "ralph-tests",
  main: "./runner.cjs",
  activationEvents: ["onCommand:suite.run"],
  capabilities: { untrustedWorkspaces: { supported: true } },
  engines: { vscode: "^1.114.0" },
};

/**
 * Runs a mocha suite that imports `vscode` inside the extension host, and fails with all that failed there.
 * The suite is installed as an extension, which works alike on the desktop and in code-server.
 */
export async function runInHost(suite: URL, options: EditorOptions = {}) {
  const files = {
    "package.json": JSON.stringify(manifest),
    "runner.cjs": await bundle(fileURLToPath(new URL("suite-runner.ts", import.meta.url))),
    "suite.cjs": await bundle(fileURLToPath(suite)),
  };
  const editor = await openEditor({ ...options, extensions: { ...options.extensions, suite: files } });
  try {
    const { passed, failed } = await editor.execute<Results>("suite.run", import.meta.resolve("mocha"));
    if (failed.length > 0) assert.fail(failed.join("\n\n"));
    assert.notEqual(passed.length, 0, "The suite ran no test.");
    return passed;
  } finally {
    await editor.close();
  }
}
