import assert from "node:assert/strict";
import fc from "fast-check";
import { excerpt } from "../../src/shell/excerpt.ts";

const runners: Record<string, { pass: (name: string) => string; fail: string }> = {
  TAP: {
    pass: (name) => `# Subtest: ${name}\nok 1 - ${name}\n  ---\n  duration_ms: 1\n  ...`,
    fail: "not ok 88 - rounds_totals\n  ---\n  duration_ms: 2\n  location: 'a.js:1:1'\n  failureType: 'testCodeFailure'\n  error: |-\n    off by a cent",
  },
  "node:test": {
    pass: (name) => `✔ ${name} (1ms)`,
    fail: "✖ rounds_totals (2ms)\n  AssertionError: off by a cent",
  },
  mocha: {
    pass: (name) => `    ✔ ${name}`,
    fail: "  1) cart\n       rounds_totals:\n     AssertionError: off by a cent",
  },
  jest: {
    pass: (name) => `PASS ${name}.js\n  ● Console`,
    fail: "FAIL a.js\n  ● cart › rounds_totals\n\n    off by a cent",
  },
  pytest: {
    pass: (name) => `test_a.py::${name} PASSED [ 1%]`,
    fail: `______ rounds_totals ______\n${"    step()\n".repeat(60)}E   AssertionError: off by a cent`,
  },
  cargo: {
    pass: (name) => `test ${name} ... ok`,
    fail: "---- rounds_totals stdout ----\nthread 'main' panicked at src/lib.rs:4:5:\noff by a cent",
  },
  go: {
    pass: (name) => `=== RUN   ${name}\n--- PASS: ${name} (0.00s)`,
    fail: "    a_test.go:9: off by a cent\n--- FAIL: rounds_totals (0.00s)",
  },
  tsc: { pass: (name) => `Building ${name}`, fail: "rounds_totals.ts(3,1): error TS2322: off by a cent" },
};

function noise(index: number) {
  const word = index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz".charAt(Number(digit)));
  return `Error: expected failure of ${word}\n${`{"level":"error","msg":"request ${word} failed","status":500}\n`.repeat(60)}`;
}

describe("an excerpt", () => {
  for (const [runner, { pass, fail }] of Object.entries(runners)) {
    it(`shows the one failure in the middle of a long ${runner} log`, () => {
      const log = Array.from({ length: 175 }, (_, index) =>
        index === 87 ? fail : noise(index) + pass(`reports error ${index} when FAILED`),
      );
      const shown = excerpt(["the head", ...log, "the tail"].join("\n"), 6000);
      assert.match(shown, /^the head\n[^]*\nthe tail$/);
      assert.match(shown, /rounds_totals/);
      assert.match(shown, /off by a cent/);
    });
  }

  it("names further failures when there is no room to explain them", () => {
    const log = Array.from(
      { length: 20 },
      (_, index) => `not ok - case ${index}.\n${"  a long explanation\n".repeat(99)}`,
    );
    assert.equal(excerpt(log.join(""), 6000).match(/not ok/g)?.length, 20);
  });

  it("leaves spare room empty rather than fill it with passing tests, but fills it with other output", () => {
    const logOf = (line: string) =>
      `${line.repeat(500)}not ok 501 - rounds_totals\n${line.repeat(500)}1 failed`;
    const tests = excerpt(logOf("ok 1 - adds a line\n"), 6000);
    assert.match(tests, /^ok 1[^]*rounds_totals[^]*1 failed$/);
    assert.ok(tests.length < 1500, `${tests.length} characters`);
    assert.ok(excerpt(logOf("a.py:1: # SKIP this\n"), 6000).length > 5900);
  });

  it("shows both ends of one endless line", () => {
    assert.match(excerpt(`start${"x".repeat(1_000_000)}end`, 6000), /^startx+\[…\]x+end$/);
  });

  it("fits, and numbers its gaps as the log is numbered", () => {
    const line = fc.constantFrom("ok 1", "not ok 2", "Error: x", "some output", "failed");
    fc.assert(
      fc.property(
        fc.array(line, { minLength: 1, size: "large" }),
        fc.integer({ min: 80, max: 3000 }),
        (lines, room) => {
          const numbered = lines.map((text, index) => `${text} #${index + 1}`);
          const shown = excerpt(numbered.join("\n"), room);
          const restored = shown.replace(/\[… lines (\d+)-(\d+) left out …\]/g, (_, first, last) =>
            numbered.slice(first - 1, last).join("\n"),
          );
          assert.ok(shown.length <= room);
          assert.equal(restored, numbered.join("\n"));
        },
      ),
    );
  });
});
