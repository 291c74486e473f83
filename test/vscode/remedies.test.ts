import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { inEditorTerms } from "../../src/vscode/runs/remedies.ts";
import { read } from "../support/folders.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const SENTENCE = /(?<=["`])(?:[A-Z{]|\$\{).* .*\.(?=["`]|\\n)/g;
const namesFlag = (text: string) => /[ (]--[a-z]/.test(text.replaceAll(/\\?`[^`]+`/g, ""));

describe("the engine's remedies, as the editor shows them", () => {
  it("name no flag of the CLI", () => {
    const paths = globSync(["src/loop/**/*.ts", "src/copilot/{connection,failure,models}.ts"], { cwd: root });
    const remedies = paths.flatMap((path) => read(root, path).match(SENTENCE) ?? []).filter(namesFlag);
    assert.ok(remedies.length > 0);
    assert.deepEqual(remedies.map(inEditorTerms).filter(namesFlag), []);
  });

  it("name the setting for hosts that the sandbox kept from Setup", () => {
    assert.equal(
      inEditorTerms(
        "If it needs that, start again with --allow-host a.test --allow-host b.test.\n\nMend it.",
      ),
      "If it needs that, add that to ralph.allowHost and start again.\n\nMend it.",
    );
  });
});
