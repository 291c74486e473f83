import assert from "node:assert/strict";
import { wordPreflight } from "../../../src/app/wording/summaries.ts";
import { git, read } from "../../support/folders.ts";
import {
  begin,
  briefs,
  commitAll,
  diligent,
  doing,
  eventsOf,
  landed,
  projectWith,
  run,
  statuses,
} from "../../support/project.ts";
import {
  call,
  finish,
  runCommand,
  verdict,
  withLenientReviewer,
  writeFile,
  type Script,
} from "../../support/script.ts";
import { until } from "../../support/until.ts";

const breakCode = writeFile("app.txt", "broken\n");

describe("attempts", () => {
  it("end after three, with the work on a branch, while tasks that do not wait carry on", async () => {
    const cwd = projectWith(["A-1", "A-2", { id: "B-1", after: [] }]);
    let count = 0;
    const result = await run(cwd, (seen) => {
      if (seen.task !== "A-1") return diligent(seen);
      return seen.role === "reviewer"
        ? verdict(seen, false, "Not like that.")
        : [writeFile(`try-${++count}`, ""), finish()];
    });
    assert.deepEqual(statuses(cwd), { "A-1": "blocked", "A-2": "pending", "B-1": "done" });
    assert.match(read(cwd, "PROGRESS.md"), /Not like that\. \(3 attempts\).*ralph\/blocked\/A-1/);
    assert.equal(git(cwd, "show", "--format=", "--name-only", "ralph/blocked/A-1"), "try-1\ntry-2\ntry-3");
    assert.deepEqual([result.exitCode, result.remaining.map(({ id }) => id)], [1, ["A-2"]]);
  });

  it("end early on the same change and the same objection, and starting again retries", async () => {
    const cwd = projectWith(["A-1"]);
    const first = await run(cwd, doing(breakCode), { attempts: 9 });
    assert.equal(first.iterations, 2);
    assert.match(first.blocked[0]?.reason ?? "", /same change/);

    const second = await run(cwd, doing(writeFile("app.txt", "mended\n")));
    assert.match(briefs(second)[0] ?? "", /app\.txt:broken/);
    assert.deepEqual(
      [landed(cwd), git(cwd, "branch"), git(cwd, "status", "--short")],
      [["A-1"], "* main", ""],
    );
  });

  it("end when one call is repeated for ever", async () => {
    const result = await run(projectWith(["A-1"]), () => call("list_files"));
    assert.match(result.blocked[0]?.reason ?? "", /repeating the same list_files/);
    assert.ok(result.requests.length <= 25);
  });

  it("use the task's model, then the role's, then the run's, and escalate on the last", async () => {
    const cwd = projectWith([{ id: "A-1", fields: "**Model**: own" }, "A-2"]);
    const script: Script = (seen) =>
      seen.model === "own" ? [breakCode, finish()] : doing(writeFile("app.txt", `${seen.task}\n`))(seen);
    const { requests, events } = await run(cwd, script, {
      model: "any",
      executorModel: "role",
      escalateModel: "strong",
      attempts: 2,
    });
    assert.deepEqual(
      requests.map(({ model }) => model),
      ["own", "strong", "any", "role", "any"],
    );
    const rows = eventsOf({ events }, "run.preflight").flatMap(({ preflight }) => wordPreflight(preflight));
    assert.deepEqual(rows.find(({ label }) => label === "Models")?.items, [
      "RalphExecutor: role",
      "RalphReviewer: any",
      "A task's last attempt: strong",
    ]);
  });

  it("escalate at once when the ordinary model repeats itself, and are counted truly", async () => {
    const options = { model: "weak", escalateModel: "strong", attempts: 9 };
    const result = await run(projectWith(["A-1"]), doing(breakCode), options);
    assert.deepEqual(
      eventsOf(result, "iteration.started").map(({ attempt, model }) => `${attempt} ${model}`),
      ["1 weak", "2 weak", "3 strong"],
    );
    assert.match(result.blocked[0]?.reason ?? "", /\(3 attempts\)/);
  });

  it("do not escalate when there is only one, and say so", async () => {
    const options = { model: "weak", escalateModel: "strong", attempts: 1 };
    const result = await run(projectWith(["A-1"]), diligent, options);
    assert.deepEqual(
      [result.requests[0]?.model, eventsOf(result, "run.preflight")[0]?.preflight.escalateModel],
      ["weak", undefined],
    );
    assert.match(eventsOf(result, "run.notice")[0]?.message ?? "", /^strong will not be used/);
  });

  it("give way to work that a person finishes on the blocked branch, which is checked and reviewed", async () => {
    const cwd = projectWith(["A-1"]);
    await run(cwd, doing(breakCode, writeFile("kept", "")), { attempts: 1 });
    git(cwd, "switch", "--quiet", "ralph/blocked/A-1");
    commitAll(cwd, { "app.txt": "mended by hand\n" });
    git(cwd, "switch", "--quiet", "main");
    const { requests } = await run(cwd, diligent);
    assert.deepEqual(
      requests.map(({ role }) => role),
      ["reviewer"],
    );
    assert.equal(git(cwd, "diff", "--name-only", "HEAD~"), "PROGRESS.md\napp.txt\nkept");
  });
});

describe("provider trouble", () => {
  it("is waited out in plain sight, and spends no attempt", async () => {
    const troubles = (["rate-limit", "server-error", "dropped", "silent"] as const).map((trouble) => ({
      trouble,
      retryAfterMs: 1,
    }));
    const result = await run(projectWith(["A-1"]), (seen) => troubles.pop() ?? diligent(seen), {
      attempts: 1,
      stallTimeout: 200,
    });
    assert.deepEqual([result.exitCode, result.iterations], [0, 1]);
    assert.ok(eventsOf(result, "waiting").length >= 4);
  });

  it("shows an hour-long wait, which a stop cuts short", async () => {
    const running = begin(projectWith(["A-1"]), () => ({ trouble: "rate-limit", retryAfterMs: 3_600_000 }));
    const wait = await until("it waits", () => running.state.tasks.get("A-1")?.wait);
    assert.ok(wait.kind === "provider" && (wait.until ?? 0) > Date.now() + 3_000_000);
    running.steer({ type: "stop" });
    assert.deepEqual([(await running.finished).exitCode, running.requests.length], [2, 1]);
  });

  it("stops for quota and sign-in, and resumes with no request repeated", async () => {
    const cwd = projectWith(["A-1"]);
    const first = await run(cwd, (seen) =>
      seen.role === "reviewer" ? { trouble: "quota" } : diligent(seen),
    );
    const second = await run(cwd, () => ({ trouble: "sign-in" }));
    const third = await run(cwd, diligent);
    assert.deepEqual([first.exitCode, first.blocked, second.exitCode, third.exitCode], [1, [], 1, 0]);
    assert.match(first.reason + second.reason, /quota.*sign-in/);
    assert.deepEqual(
      [...second.requests, ...third.requests].map(({ role }) => role),
      ["reviewer", "reviewer"],
    );
  });

  it("loses neither the task nor the work when a conversation outgrows the model", async () => {
    const cwd = projectWith([{ id: "A-1", description: "Keep this sentence." }]);
    const script = withLenientReviewer(({ brief, step }) =>
      brief.includes("Your work so far")
        ? finish()
        : [writeFile("early", ""), runCommand(`seq ${700_000 + step}`)],
    );
    const result = await run(cwd, script, { maxInputTokens: 12_000, allowAllCommands: true });
    assert.match(briefs(result).at(-1) ?? "", /Keep this sentence[^]*write_file early/);
    assert.deepEqual([result.exitCode, result.iterations, read(cwd, "early")], [0, 1, ""]);
  });
});
