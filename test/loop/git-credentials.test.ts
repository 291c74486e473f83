import assert from "node:assert/strict";
import { join } from "node:path";
import { folderWith, git } from "../support/folders.ts";
import { projectWith, run } from "../support/project.ts";
import { finish, runCommand, withLenientReviewer, writeFile } from "../support/script.ts";

describe("a credential in the user's git settings", () => {
  afterEach(() => delete process.env.GIT_CONFIG_GLOBAL);

  it("cannot be read from the sandbox, even in disguise, and git still works there", async function () {
    const settings = "[user]\nname = Ada\nemail = ada@example.com\n[github]\ntoken = global-0123456789\n";
    const global = (process.env.GIT_CONFIG_GLOBAL = join(folderWith({ config: settings }), "config"));
    const cwd = projectWith(["A-1"]);
    git(cwd, "config", "http.extraheader", "Authorization: basic local-0123456789");
    const probe = `cat ${global} ${cwd}/.git/config | tr -d -; git log -1 --format=%s`;

    const { events, requests } = await run(
      cwd,
      withLenientReviewer(({ step }) =>
        step === 0 ? runCommand(probe) : [writeFile("a.txt", "a"), finish()],
      ),
      { sandbox: true },
    );

    if (events.find((event) => event.type === "run.preflight")?.preflight.commands.kind !== "confined")
      this.skip();
    assert.match(requests[1]?.results[0] ?? "", /^Start$/m);
    assert.doesNotMatch(requests[1]?.results[0] ?? "", /0123456789/);
  });
});
