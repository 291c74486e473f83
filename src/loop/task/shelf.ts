import { existsSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import * as z from "zod";
import { reportSchema } from "../../agent/tools/finish-task.ts";
import type { Task } from "../../plan/plan.ts";
import { removeDrafts } from "../../repo/disk.ts";
import { hasCommit } from "../../repo/hand-work.ts";
import { dropBlockedWork, pin, unpin } from "../../repo/kept-work.ts";
import { landedCommits, type Repo } from "../../repo/repo.ts";
import type { Workspaces } from "../../repo/workspaces.ts";
import { digest } from "../digest.ts";
import { readStored, writeStored } from "../run/stored.ts";
import { TASK_TRAILER } from "./commit-message.ts";

/** Work that no run has taken up for this long is of a plan that was given up. */
const MAX_AGE_MS = 90 * 24 * 60 * 60_000;

const workSchema = z.object({
  change: z.object({ base: z.string(), commit: z.string() }),
  /** Set while the newest files are in this workspace and not yet in `change`. */
  workspace: z.string().optional(),
  /** The keys of the earlier tasks whose work is in `change`. */
  carries: z.array(z.string()),
  /** The signature of their work, which is not this task's own. */
  inherited: z.string().optional(),
  /** Of the tasks' text. A report or a verdict holds only for the text that it was given for. */
  fingerprint: z.string(),
  /** Set once an Executor has finished, until a gate objects. */
  report: reportSchema.optional(),
  /** Set once the hooks have accepted the change. */
  message: z.string().optional(),
  passedBy: z.array(z.string()),
  approved: z.boolean().optional(),
  feedback: z.string().optional(),
  /** The user's hints and answers. */
  guidance: z.array(z.string()),
  /** The branch that shows blocked work, and its commit when we last looked. A person may add to it. */
  shownOn: z.object({ branch: z.string(), head: z.string() }).optional(),
  pinned: z.boolean().optional(),
});

const hintsSchema = z.object({ hints: z.array(z.string()) });

/** How far a task has come. */
export type Work = z.infer<typeof workSchema>;

export function shelfFolder(stateDir: string): string {
  return join(stateDir, "work");
}

/** Keeps unfinished work across stops and crashes, so that no model is asked for it twice. */
export class Shelf {
  readonly #repo: Repo;
  readonly #scope: readonly string[];

  /** `scope` tells one plan's tasks from another's that have the same ids. */
  constructor(repo: Repo, scope: readonly string[]) {
    this.#repo = repo;
    this.#scope = scope;
  }

  /** Takes in the files that a killed run left in its workspaces, whichever plan it ran, and drops old work. */
  async salvage(workspaces: Workspaces): Promise<void> {
    const folder = shelfFolder(this.#repo.stateDir);
    await removeDrafts(folder);
    for (const name of await readdir(folder).catch(() => [])) {
      const work = readStored(join(folder, name), workSchema);
      const isOld = Date.now() - (await stat(join(folder, name))).mtimeMs > MAX_AGE_MS;
      if (isOld) await this.#drop(join(folder, name), work);
      if (isOld || !work?.workspace) continue;
      const change = (await workspaces.salvage(work.workspace, work.change.base)) ?? work.change;
      await writeStored(join(folder, name), { ...work, change, workspace: undefined });
    }
  }

  async take(key: string): Promise<Work | undefined> {
    const work = readStored(this.#pathOf(key), workSchema);
    return work && (await hasCommit(this.#repo, work.change.commit)) ? work : undefined;
  }

  /** What the task's Executor wanted later tasks to know. */
  noteOf(key: string): string | undefined {
    return readStored(this.#pathOf(key), workSchema)?.report?.notes;
  }

  put(key: string, work: Work): Promise<void> {
    return writeStored(this.#pathOf(key), work);
  }

  /** Hints lie beside the work, since a task may be given one before it has any. Await one before the next. */
  async addHint(key: string, text: string): Promise<void> {
    await writeStored(this.#hintsPathOf(key), { hints: [...this.hintsFor(key), text] });
  }

  hintsFor(key: string): string[] {
    return readStored(this.#hintsPathOf(key), hintsSchema)?.hints ?? [];
  }

  /** For work that may lie long enough for git to collect it. */
  async putAway(key: string, work: Work): Promise<void> {
    await this.put(key, { ...work, pinned: true });
    await pin(this.#repo, `work/${this.#nameOf(key)}`, work.change.commit);
  }

  /** For a task that has landed. */
  async discard({ key, id }: Pick<Task, "key" | "id">): Promise<void> {
    const work = readStored(this.#pathOf(key), workSchema);
    if (work?.pinned) await dropBlockedWork(this.#repo, id);
    await rm(this.#hintsPathOf(key), { force: true });
    await this.#drop(this.#pathOf(key), work);
  }

  /** A kill just after a landing leaves its work here, which would land again, unasked, if the task were undone. */
  async discardLanded(tasks: readonly Task[], branch: string): Promise<void> {
    const shelved = tasks.filter(({ key, status }) => status === "done" && existsSync(this.#pathOf(key)));
    if (shelved.length === 0) return;
    const landed = (await landedCommits(this.#repo, branch, TASK_TRAILER)).flatMap(({ values }) => values);
    for (const task of shelved) if (landed.includes(task.id)) await this.discard(task);
  }

  async #drop(path: string, work: Work | undefined): Promise<void> {
    if (work?.pinned) await unpin(this.#repo, `work/${basename(path, ".json")}`);
    await rm(path, { force: true });
  }

  #nameOf(key: string): string {
    return digest([...this.#scope, key]);
  }

  #hintsPathOf(key: string): string {
    return join(shelfFolder(this.#repo.stateDir), `${this.#nameOf(key)}.hints.json`);
  }

  #pathOf(key: string): string {
    return join(shelfFolder(this.#repo.stateDir), `${this.#nameOf(key)}.json`);
  }
}
