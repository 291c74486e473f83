import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { runInThisContext } from "node:vm";
import { globSync } from "tinyglobby";
import { EDITOR_REMEDIES } from "../../src/vscode/runs/remedies.ts";
import { read } from "../support/folders.ts";

type Strings = Record<string, string>;

const root = fileURLToPath(new URL("../..", import.meta.url));
const stringsIn = (path: string): Strings => JSON.parse(read(root, path));

const CALL = /\bl10n\s*\.t\b(?:\(\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\s*[,)])?/g;
const calls = globSync("src/**/*.ts", { cwd: root }).flatMap((path) =>
  [...read(root, path).matchAll(CALL)].map(([, literal]) => ({ path, literal })),
);
const messages: string[] = calls.flatMap(({ literal }) => (literal ? [runInThisContext(literal)] : []));

/** Placeholders, code, and the targets of links. */
const fixedPartsOf = (text: string) => new Set(text.match(/\{\d+\}|`[^`]+`|\]\([^)]+\)/g));

const namesFlag = (text: string) => /--[a-z]/.test(text.replaceAll(/\\?`[^`]+`/g, ""));
const SENTENCE = /(?<=["`])(?:[A-Z{]|\$\{).* .*\.(?=["`]|\\n)/g;

describe("the editor's remedies", () => {
  it("stand in for each sentence of the engine that names a flag of the CLI", () => {
    const paths = globSync(["src/loop/**/*.ts", "src/copilot/{connection,failure,models}.ts"], { cwd: root });
    const sentences = paths.flatMap((path) => read(root, path).match(SENTENCE) ?? []);
    // The editor always has somebody to ask.
    const remedies = sentences.filter((text) => namesFlag(text) && !text.includes("nobody to ask"));
    assert.ok(remedies.length > 0);
    assert.deepEqual(remedies.map((text) => EDITOR_REMEDIES[text] ?? text).filter(namesFlag), []);
  });

  it("replace only messages that exist", () => {
    assert.deepEqual(
      Object.keys(EDITOR_REMEDIES).filter((key) => !messages.includes(key)),
      [],
    );
  });
});

describe("the translations", () => {
  it("can find every message, since each is one plain literal", () => {
    assert.deepEqual(
      calls.filter(({ literal }) => !literal).map(({ path }) => path),
      [],
    );
  });

  for (const language of ["zh-cn", "zh-tw"]) {
    const bundle = `l10n/bundle.l10n.${language}.json`;
    const originals: Record<string, Strings> = {
      [bundle]: Object.fromEntries(messages.map((message) => [message, EDITOR_REMEDIES[message] ?? message])),
      [`package.nls.${language}.json`]: stringsIn("package.nls.json"),
    };

    for (const [path, english] of Object.entries(originals)) {
      const translated = stringsIn(path);

      it(`${path} has every string, and no other`, () => {
        const missing = Object.keys(english).filter((key) => !translated[key]);
        const leftOver = Object.keys(translated).filter((key) => !english[key]);
        assert.ok(missing.length + leftOver.length === 0, JSON.stringify({ missing, leftOver }, null, 2));
      });

      it(`${path} keeps each placeholder, command and link`, () => {
        for (const [key, text] of Object.entries(translated))
          assert.deepEqual(fixedPartsOf(text), fixedPartsOf(english[key] ?? text), key);
      });
    }

    it(`${bundle} names no flag of the CLI`, () => {
      assert.deepEqual(Object.values(stringsIn(bundle)).filter(namesFlag), []);
    });
  }
});
