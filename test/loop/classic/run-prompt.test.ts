import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { startPrompt } from "../../../src/app/runs.ts";
import { type Options, settingsFrom } from "../../../src/app/settings.ts";
import { folderWith, git, read, repoWith } from "../../support/folders.ts";
import { call, runCommand, type Said, type Script, writeFile } from "../../support/script.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";

const DONE = "<promise>DONE</promise>";

async function loop(script: Script | Said[], options: Options = {}) {
  const backend = scriptedBackend(Array.isArray(script) ? () => script.shift() ?? "" : script);
  const settings = settingsFrom({ cwd: folderWith(), promise: "DONE", sandbox: false, ...options }, "run");
  const outcome = await startPrompt(settings, { backend }, "Mend the build").finished;
  const briefs = backend.requests.filter(({ step }) => step === 0).map(({ brief }) => brief);
  return { ...outcome, briefs, cwd: settings.cwd, instructions: backend.requests[0]?.instructions ?? "" };
}

describe("the classic loop", () => {
  it("repeats the prompt with no git, telling each iteration its number and what the last one did", async () => {
    const { exitCode, reason, briefs, cwd } = await loop([writeFile("a.js", ""), "Wrote half.", DONE]);
    assert.deepEqual([exitCode, readdirSync(cwd)], [0, ["a.js"]]);
    assert.match(reason, /no check has verified it/);
    assert.match(briefs[1] ?? "", /^Mend the build[^]*Iteration 2 of 10[^]*changed: a.js[^]*Wrote half/);
  });

  it("commits and stages nothing", async () => {
    const cwd = repoWith({ "a.js": "old" });
    await loop([writeFile("a.js", "new"), DONE], { cwd });
    assert.deepEqual([git(cwd, "status", "--short"), git(cwd, "log", "--format=%s")], [" M a.js", "Start"]);
  });

  it("takes the promise only from the final reply", async () => {
    const reading = { text: DONE, calls: [call("read_file", { path: "notes" })] };
    const { iterations } = await loop([reading, "Not there.", `    ${DONE}`, DONE], {
      cwd: folderWith({ notes: DONE }),
    });
    assert.equal(iterations, 3);
  });

  it("stops after five iterations that change no file and give the same reply", async () => {
    const idle = await loop(() => "Thinking.");
    assert.deepEqual([idle.exitCode, idle.iterations], [1, 5]);
    const rewriting = await loop(({ step }) => (step === 0 ? writeFile("a", "same") : "Wrote it."));
    assert.deepEqual([rewriting.exitCode, rewriting.iterations], [1, 6]);
  });

  it("goes on to its limit while files or replies change", async () => {
    const changing: Script = ({ step, brief }) => (step === 0 ? writeFile("a", brief) : "Working.");
    for (const script of [
      changing,
      ({ brief }) => /Iteration \d+/.exec(brief)?.[0] ?? "",
    ] satisfies Script[]) {
      const { exitCode, iterations } = await loop(script);
      assert.deepEqual([exitCode, iterations], [4, 10]);
    }
    assert.equal((await loop(["Half.", DONE], { maxIterations: 2 })).exitCode, 0);
  });

  it("says so when every iteration went in circles", async () => {
    const { exitCode, reason, briefs } = await loop(() => call("list_files"));
    assert.equal(exitCode, 1);
    for (const text of [reason, briefs[1] ?? ""]) assert.match(text, /repeating the same list_files call/);
  });

  it("needs the checks to pass too, and shows the next iteration the one that fails", async () => {
    const { exitCode, iterations, briefs } = await loop([DONE, writeFile("built", ""), DONE], {
      check: ["true", "cat built"],
    });
    assert.deepEqual([exitCode, iterations], [0, 2]);
    assert.match(briefs[1] ?? "", /`cat built` fails[^]*Exit code 1/);
  });

  it("does not take a failing check's own files for progress", async () => {
    const { exitCode, iterations, reason } = await loop(() => DONE, { check: ["echo run >> report; false"] });
    assert.deepEqual([exitCode, iterations], [1, 5]);
    assert.match(reason, /false` fails/);
  });

  it("runs an allowed command, and names one that was refused", async () => {
    const script = [runCommand("touch a"), runCommand("mkdir b"), DONE];
    const { cwd, refused } = await loop(script, { allowCommand: ["touch"] });
    assert.deepEqual([readdirSync(cwd), refused], [["a"], ["mkdir b"]]);
  });

  it("ends with the exit code of the bound that it meets, and keeps the work", async () => {
    assert.equal((await loop([{ trouble: "silent" }], { timeout: "50ms" })).exitCode, 3);
    assert.equal((await loop([{ trouble: "quota" }])).exitCode, 1);
    const spent = await loop([writeFile("a", "paid for"), DONE], { maxTokens: 10 });
    assert.deepEqual([spent.exitCode, read(spent.cwd, "a")], [4, "paid for"]);
  });

  it("appends a system prompt, or replaces its own with it", async () => {
    const cwd = folderWith({ "t.md": "End with {{PROMISE}}." });
    const appended = await loop([DONE], { cwd, systemPrompt: "Be terse.", systemPromptFile: "t.md" });
    assert.match(appended.instructions, /<promise>DONE<\/promise>[^]*Be terse.$/);
    const replaced = await loop([DONE], { cwd, systemPromptFile: "t.md", systemPromptMode: "replace" });
    assert.deepEqual([replaced.instructions, replaced.briefs[0]?.includes(DONE)], ["End with DONE.", false]);
  });

  it("still tells the promise when the system prompt that replaces its own does not", async () => {
    const { instructions, briefs } = await loop([DONE], {
      systemPrompt: "Be terse.",
      systemPromptMode: "replace",
    });
    assert.deepEqual([instructions, briefs[0]?.includes(DONE)], ["Be terse.", true]);
  });
});
