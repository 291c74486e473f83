import assert from "node:assert/strict";
import { git } from "../../support/folders.ts";
import { commitAll, planText, projectWith, run } from "../../support/project.ts";
import { finish, runCommand, withLenientReviewer, writeFile } from "../../support/script.ts";

describe("a new file that git ignores", () => {
  it("is named to the Executor before it may finish, and lands once .gitignore is mended", async () => {
    const cwd = projectWith(["A-1"], { ".gitignore": "lib/\n.env\n" });
    const script = withLenientReviewer(({ step }) =>
      step === 0
        ? [writeFile("src/lib/sum.js", "1\n"), writeFile(".env", "PORT=1\n"), finish()]
        : [writeFile(".gitignore", "/lib/\n.env\n"), finish()],
    );
    const result = await run(cwd, script, { attempts: 1 });
    assert.match(JSON.stringify(result.requests[1]?.results), /git ignores src\/lib\/sum\.js/);
    assert.equal(git(cwd, "ls-files", "src"), "src/lib/sum.js");
  });

  it("is named too when git was made to take it, so that a rename does not land as a deletion", async () => {
    const cwd = projectWith(["A-1"], { "src/lib/old.js": "1\n", "src/lib/same.js": "2\n" });
    commitAll(cwd, { ".gitignore": "lib/\n" });
    const script = withLenientReviewer(({ step }) => [
      step === 0 ? runCommand("git mv src/lib/old.js src/lib/new.js") : writeFile(".gitignore", "/lib/\n"),
      finish(),
    ]);
    const { requests } = await run(cwd, script, { attempts: 1, allowAllCommands: true });
    assert.deepEqual(requests[1]?.results.join().match(/git ignores [^,]+/g), ["git ignores src/lib/new.js"]);
    assert.equal(git(cwd, "ls-files", "src"), "src/lib/new.js\nsrc/lib/same.js");
  });

  it("holds nothing back for long when it is only a build's copy of a deleted file", async () => {
    const cwd = projectWith(["A-1"], { ".gitignore": "lib/\n", "src/a.js": "1\n", "src/b.js": "2\n" });
    const script = withLenientReviewer(({ step }) =>
      step === 0 ? [runCommand("cp -r src lib; rm src/a.js"), finish()] : [finish()],
    );
    const { requests } = await run(cwd, script, { attempts: 1, allowAllCommands: true });
    assert.match(requests[1]?.results.join() ?? "", /lib\/a\.js.*just call again/);
    assert.equal(git(cwd, "ls-files", "src", "lib"), "src/b.js");
  });

  const code = Array.from({ length: 20 }, (_, line) => `export const line${line} = ${line};\n`).join("");
  for (const [what, command, named] of [
    ["moved there", "mkdir lib; mv src/a.js lib", ["lib/a.js"]],
    ["moved there with its folder", "mv src lib", ["lib/a.js"]],
    ["renamed there and edited", "mkdir lib; mv src/a.js lib/b.mjs; echo // >> lib/b.mjs", ["lib/b.mjs"]],
    ["moved among what Setup built", "mv src/a.js out", ["out/a.js"]],
    ["built from a file that stays", "cp -r src lib; rm app.txt", []],
    ["built from a file that was renamed", "mv src/a.js src/b.js; cp -r src lib; echo // >> lib/b.js", []],
    ["installed in place of a deleted copy", "mkdir -p node_modules/a; mv src/a.js node_modules/a", []],
    ["as empty as a deleted one", "rm src/empty; mkdir lib; touch lib/stamp", []],
  ] as const) {
    it(`is ${named.length > 0 ? "named" : "passed over"} when it was ${what}`, async () => {
      const plan = planText(["A-1"], { setup: ["mkdir -p out; echo Built > out/built"], checks: ["true"] });
      const files = { "PRD.md": plan, ".gitignore": "lib/\nout/\n", "src/a.js": code, "src/empty": "" };
      const script = withLenientReviewer(({ step }) =>
        step === 0 ? [runCommand(command), finish()] : finish("blocked"),
      );
      const { requests } = await run(projectWith([], files), script, { attempts: 1, allowAllCommands: true });
      assert.deepEqual(requests[1]?.results.join().match(/(?<=git ignores )[^,]+/g) ?? [], named);
      assert.equal(requests[1]?.role, named.length > 0 ? "executor" : "reviewer");
    });
  }
});
