import assert from "node:assert/strict";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { read } from "../../support/folders.ts";
import { workspaceWith } from "./use.ts";

const edits: Record<string, [file: string, oldText: string, newText: string, result: string]> = {
  "keeps CRLF": ["a\r\nb\r\nc\r\n", "a\nb", "a\nx\nb", "a\r\nx\r\nb\r\nc\r\n"],
  "keeps mixed line ends outside the span": ["a\r\nb\nc\n", "b\nc", "x\ny", "a\r\nx\ny\n"],
  "keeps a BOM": ["\uFEFFa = 1\n", "a = 1", "a = 2", "\uFEFFa = 2\n"],
  "keeps Chinese punctuation": ["“你好”，世界！　\nx\n", "x", "y", "“你好”，世界！　\ny\n"],
  "takes dollar signs as text": ["a(b)", "a(b)", "$& $1 $$", "$& $1 $$"],
  "forgives trailing spaces": ["a  \nb\nc\n", "a\nb\n", "x\ny\n", "x\ny\nc\n"],
  "indents a block that was quoted flush left": [
    "def f():\n    if a:\n        b()\n",
    "if a:\n    b()",
    "if a:\n    if c:\n        b()\nd()",
    "def f():\n    if a:\n        if c:\n            b()\n    d()\n",
  ],
  "outdents a block that was quoted too deep": [
    "{\n  a;\n  b;\n}\n",
    "      a;\n      b;",
    "      a;\n\n      if (c)\n        b;",
    "{\n  a;\n\n  if (c)\n    b;\n}\n",
  ],
  "indents lines added to one that was quoted too shallow": ["    a\n", "  a", "  a\n  b", "    a\n    b\n"],
  "uses the file's tabs": [
    "\tif a {\n\t\tb()\n\t}\n",
    "    if a {\n        b()\n    }",
    "    if a {\n        for {\n            b()\n        }\n    }",
    "\tif a {\n\t\tfor {\n\t\t\tb()\n\t\t}\n\t}\n",
  ],
  "uses a Makefile's tab": [
    "all:\n\tcc a\n",
    "all:\n    cc a",
    "all:\n    cc a\n    cc b",
    "all:\n\tcc a\n\tcc b\n",
  ],
  "uses the file's width": [
    "if a:\n  b\n",
    "if a:\n    b",
    "if a:\n    if c:\n        b",
    "if a:\n  if c:\n    b\n",
  ],
  "leaves right lines alone when only the first lacks its indentation": [
    "  if (a) { \n    b;\n  }\n",
    "if (a) {\n    b;\n  }",
    "if (a) {\n    c;\n  }\n  d;",
    "  if (a) {\n    c;\n  }\n  d;\n",
  ],
  "deletes whole lines": ["a\n\tb\n\tc\nd\n", "  b\n  c\n", "", "a\nd\n"],
};

describe("edit_file", () => {
  for (const [behaviour, [file, old_text, new_text, result]] of Object.entries(edits)) {
    it(behaviour, async () => {
      const { root, call } = workspaceWith({ f: file });
      await call("edit_file", { path: "f", old_text, new_text });
      assert.equal(read(root, "f"), result);
    });
  }

  it("replaces a quote of hundreds of lines, and refuses one past its limit", async () => {
    const lines = Array.from({ length: 490 }, (_, n) => `const value${n} = compute(${n}, "some text");`);
    const { root, call } = workspaceWith({ f: `  ${lines.join("\n  ")}\n` });
    await call("edit_file", { path: "f", old_text: lines.join("\n"), new_text: "gone" });
    assert.equal(read(root, "f"), "  gone\n");
    await assert.rejects(
      call("edit_file", { path: "f", old_text: "a ".repeat(9000), new_text: "" }),
      /too long/,
    );
  });

  it("refuses, and changes nothing, when the place or the indentation is in doubt", async () => {
    const file = "if a:\n  x\n  x\ny，\n";
    const { root, call } = workspaceWith({ f: file });
    const edit = (old_text: string, path = "f") => call("edit_file", { path, old_text, new_text: "p\nq" });
    await assert.rejects(edit("x"), /occurs 2 times/);
    await assert.rejects(edit("y,"), /not in the file/);
    await assert.rejects(edit(" "), /empty/);
    await assert.rejects(edit("if a:\nx\nx"), /indented otherwise/);
    await assert.rejects(edit("x", "g"), /write_file/);
    assert.equal(read(root, "f"), file);
  });

  it("takes replace_all as models send it", async () => {
    const { root, call } = workspaceWith({ f: "1 1" });
    await assert.rejects(call("edit_file", { path: "f", old_text: "1", new_text: "2", replace_all: null }));
    await call("edit_file", { path: "f", old_text: "1", new_text: "2", replace_all: "true" });
    assert.equal(read(root, "f"), "2 2");
  });
});

describe("the tools that write", () => {
  it("keep the run bit, the BOM and the line ends of a file", async () => {
    const { root, call } = workspaceWith({ "run.sh": "\uFEFFa\r\n" });
    chmodSync(join(root, "run.sh"), 0o755);
    const { mode } = statSync(join(root, "run.sh"));
    await call("write_file", { path: "run.sh", content: "b\nc\n" });
    await call("edit_file", { path: "run.sh", old_text: "c", new_text: "d" });
    await call("move_file", { from: "run.sh", to: "bin/新 run.sh" });
    assert.equal(read(root, "bin/新 run.sh"), "\uFEFFb\r\nd\r\n");
    assert.equal(statSync(join(root, "bin/新 run.sh")).mode, mode);
  });

  it("refuse a file that is not UTF-8", async () => {
    for (const bytes of [Buffer.from("café a", "latin1"), Buffer.from("a", "utf16le")]) {
      const { root, call } = workspaceWith({ f: bytes });
      await assert.rejects(call("edit_file", { path: "f", old_text: "a", new_text: "b" }), /not UTF-8/);
      await assert.rejects(call("write_file", { path: "f", content: "b" }), /not UTF-8/);
      assert.deepEqual(readFileSync(join(root, "f")), bytes);
    }
  });

  it("neither move onto a file nor delete a folder", async () => {
    const { call } = workspaceWith({ a: "a", "src/b": "b" });
    await assert.rejects(call("move_file", { from: "a", to: "src/b" }), /exists/);
    await assert.rejects(call("delete_file", { path: "src" }), /is a folder/);
    await assert.rejects(call("write_file", { path: "a" }), /malformed or cut off[^]*content/);
    await call("delete_file", { path: "a" });
    await call("write_file", { path: "new/deep/c", content: "" });
    assert.equal(await call("list_files"), "new/deep/c\nsrc/b");
  });
});
