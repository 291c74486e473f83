/** How a line tells of a failure, from the surest sign to the faintest. */
export type Sign = "verdict" | "exception" | "mention";

const passed = [
  /^(ok\b|[✓✔√﹣▶]|PASS\b|--- (PASS|SKIP)|=== (RUN|PAUSE|CONT)|# Subtest:|\[ +(OK|RUN) +\]|Compiling )/,
  /( \.\.\. (ok|ignored|skipped)\b| (PASSED|SKIPPED|XFAIL)\b)/,
  /^(not ok\b|[✖⚠]).*# (TODO|SKIP)\b/,
];

/** What test runners and compilers print, and the code under test seldom does. */
const verdicts = [
  /^not ok\b/, // TAP
  /^([✖✗✘✕×]|● (?!Console))/, // node:test, jest, vitest
  /^(\d+\) \S|\d+ failing)/, // mocha, rspec
  /^(FAIL(ED)?\b|--- FAIL|panic: |\[ +FAILED +\])/, // jest, go, unittest, googletest
  /^(E {3}|_{3,} .+ _{3,}$|ERROR: \w+ \()/, // pytest, unittest
  /((\.\.\.|::\S+| > .+) FAILED\b|^---- .+ ----$|<<< (FAILURE|ERROR)!)/, // cargo, gradle, maven
  /^error\[\w+\]|\berror (TS|CS)\d+|:\d+: (fatal )?error\b|^\d+:\d+ +error /, // compilers, eslint
];

const exception =
  /^([\w.]*(Error|Exception)\b|error:|fatal:|Traceback |npm (ERR!|error))|panicked at|^\S+\.go:\d+:\d+: /;
const mention = /\b(errors?|fail(s|ed|ure|ing)?|fatal|cannot|denied|not found|timed out)\b/i;

/** Whether the line reports on a test that did not fail, whatever that test is called. */
export function isPassing(line: string): boolean {
  const text = line.trim();
  return passed.some((pattern) => pattern.test(text));
}

export function signOf(line: string): Sign | undefined {
  const text = line.trim();
  if (text === "" || isPassing(text)) return undefined;
  if (verdicts.some((pattern) => pattern.test(text))) return "verdict";
  if (exception.test(text)) return "exception";
  return mention.test(text) ? "mention" : undefined;
}

/** A stack frame in code that is not the project's. */
export function isForeignFrame(line: string): boolean {
  return /[( ]node:[\w/]+:\d|^\s*at .*node_modules/.test(line);
}
