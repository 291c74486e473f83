// Lands a change as a run would, in a process of its own for a test to kill.
import { join } from "node:path";
import { land } from "../../src/repo/landing.ts";
import { acquireLock } from "../../src/repo/lock.ts";
import { PlanSource } from "../../src/repo/plan-source.ts";
import { repoAt } from "../../src/repo/repo.ts";

const [root, onto, commit] = process.argv.slice(2);
process.env.LANDER = String(process.pid);
const repo = await repoAt(root, join(root, ".git"));
await acquireLock(repo.stateDir, { face: "test", plan: "PRD.md", runId: "killed" });
const source = await PlanSource.open(repo, "main", join(root, "PRD.md"), "PRD.md");
await land(source, { onto, commit, message: "feat: T-1", marks: [{ key: "T-1", status: "done" }] });
