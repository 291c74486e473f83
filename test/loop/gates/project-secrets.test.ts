import assert from "node:assert/strict";
import { git, write } from "../../support/folders.ts";
import { doing, landed, projectWith, run } from "../../support/project.ts";
import { runCommand, writeFile } from "../../support/script.ts";

describe("the project's own secrets", () => {
  it("reach neither the model nor a commit", async () => {
    const cwd = projectWith(["A-1"], { ".worktreeinclude": ".env\n" });
    write(cwd, {
      ".env": "DATABASE_URL=postgres://app:Zq81xkLw02mmT@localhost/app\n  \nTOKEN=p7Wd04hnXc5r\n",
    });
    const script = doing(runCommand("cp .env .env.example && cat .env.example"));
    const { events } = await run(cwd, script, { attempts: 1, allowAllCommands: true });

    assert.deepEqual(landed(cwd), []);
    assert.match(JSON.stringify(events), /app:\*\*\*@localhost/);
    assert.doesNotMatch(
      JSON.stringify(events) + git(cwd, "log", "--all", "-p"),
      /Zq81xkLw02mmT|p7Wd04hnXc5r/,
    );
  });

  it("do not include plain words, or the user name in a remote's address", async () => {
    const cwd = projectWith(["A-1"]);
    write(cwd, { ".env": "DB_PASSWORD=development\n" });
    git(cwd, "remote", "add", "origin", "https://contoso-labs@example.invalid/a.git");
    await run(cwd, doing(writeFile("a.txt", "@contoso-labs/ui in development\n")));
    assert.deepEqual(landed(cwd), ["A-1"]);
  });
});
