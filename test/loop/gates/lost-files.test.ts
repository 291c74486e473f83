import assert from "node:assert/strict";
import { git } from "../../support/folders.ts";
import { commitAll, projectWith, run } from "../../support/project.ts";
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
});
