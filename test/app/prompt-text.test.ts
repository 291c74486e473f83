import assert from "node:assert/strict";
import { systemPromptOf, textOrFile } from "../../src/app/prompt-text.ts";
import { settingsFrom } from "../../src/app/settings.ts";
import { folderWith } from "../support/folders.ts";

describe("a prompt", () => {
  const cwd = folderWith({
    "task.md": "\uFEFFOne\rTwo\r\n",
    "my task.TXT": "Spaced",
    "任務.markdown": "中文",
    "blank.md": " \n",
    "latin.md": Buffer.from("café", "latin1"),
    "wide.md": Buffer.from("wide", "utf16le"),
    "huge.md": "x".repeat(2 ** 20 + 1),
    "docs/task.json": "{}",
  });
  const promptOf = (given: string) => textOrFile(given, "prompt", cwd);

  it("is read from a file, whatever its name, BOM and line ends", async () => {
    const texts = await Promise.all(["task.md", "my task.TXT", "任務.markdown"].map(promptOf));
    assert.deepEqual(texts, ["One\nTwo", "Spaced", "中文"]);
  });

  it("is text when it only mentions a file", async () => {
    for (const text of [
      "Update README.md",
      "更新README.md",
      "https://example.com/a.md",
      "Go",
      "長".repeat(300),
      `${"word ".repeat(99)}a.md`,
    ])
      assert.equal(await promptOf(text), text);
  });

  it("is refused with the cause when it cannot be meant", async () => {
    const causes = {
      "": /The prompt is empty/,
      "tsak.md": /tsak\.md does not exist/,
      "blank.md": /blank\.md is empty/,
      "latin.md": /not UTF-8/,
      "wide.md": /not UTF-8/,
      "huge.md": /larger than 1 MB/,
      "docs/task.json": /not a \.md or \.txt file/,
      docs: /not a \.md or \.txt file/,
    };
    for (const [given, message] of Object.entries(causes))
      await assert.rejects(promptOf(given), { name: "UserError", message });
  });

  it("for the system comes from --system-prompt before --system-prompt-file", async () => {
    const of = (options: object) => systemPromptOf(settingsFrom({ cwd, ...options }, "run"));
    assert.equal(await of({ systemPrompt: "Be brief", systemPromptFile: "missing" }), "Be brief");
    assert.equal(await of({ systemPromptFile: "docs/task.json" }), "{}");
    await assert.rejects(of({ systemPromptFile: "missing" }), /missing does not exist/);
  });
});
