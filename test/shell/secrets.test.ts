import assert from "node:assert/strict";
import { join } from "node:path";
import { CommandLog } from "../../src/shell/command-log.ts";
import { plainText } from "../../src/shell/plain-text.ts";
import { keepSecret, mask } from "../../src/shell/secrets.ts";
import { folderWith, read } from "../support/folders.ts";
import { withVariables } from "./commands.ts";

function logged(...chunks: string[]) {
  const folder = folderWith();
  const log = new CommandLog(join(folder, "log"));
  for (const chunk of chunks) log.add(chunk);
  log.close();
  return read(folder, "log");
}

describe("text that is safe to show", () => {
  before(() => keepSecret("kept-$&-key-123"));

  it("hides kept keys and provider variables, but not placeholder keys", async () => {
    keepSecret("ollama");
    keepSecret(undefined);
    const masked = await withVariables({ AZURE_OPENAI_API_KEY: "kept-$&-key-123456" }, () =>
      mask("ollama kept-$&-key-123 kept-$&-key-123456"),
    );
    assert.equal(masked, "ollama *** ***");
  });

  it("hides a key that arrives in pieces, in colour or in an endless line", () => {
    assert.equal(logged("a\nkept-$&", "-key\u001B[3", "1m-123\nb"), "a\n***\nb");
    const filler = "x".repeat(70_000);
    assert.equal(logged(`${filler}kept-$&`, "-key-123"), `${filler}***`);
  });

  it("hides the credentials in git's configuration", () => {
    assert.equal(
      logged(
        "http.extraheader=AUTHORIZATION: basic abc\nremote.origin.url=https://ada:password@example.com/a@1\n",
      ),
      "http.extraheader=***\nremote.origin.url=https://***@example.com/a@1\n",
    );
  });

  it("has no terminal escapes or control characters", () => {
    const text = "\u001B]0;a title\u0007a\u001B[2J\u001B]8;;http://x\u001B\\\tb\u001B(B\0\b\r\n\u009B1m中";
    assert.equal(plainText(text), "a\tb\n中");
  });
});
