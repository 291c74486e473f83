import { basename, dirname, join } from "node:path";
import pLimit from "p-limit";
import { applyMarks } from "../plan/marks.ts";
import type { Mark, PlanFiles } from "../plan/plan.ts";
import { textOf } from "../shell/files.ts";
import { checkoutOf } from "./branch-checkout.ts";
import { advanceBranch, buildCommit, type PlanText } from "./branch-commit.ts";
import { entriesAround } from "./contents.ts";
import { removeDrafts } from "./disk.ts";
import { gitFailure, tryGit } from "./git.ts";
import { dropIntent, writeIntent } from "./landing-intent.ts";
import { type PlanPlace, placesOf } from "./plan-places.ts";
import { readPlanFiles, writeIfChanged, writePlanFiles } from "./plan-store.ts";
import { emptyCommit, headOf, operationUnderWay, type Repo, tipOf } from "./repo.ts";

/** The plan of one run, wherever it is at the moment: on disk, or on a branch that is not checked out. */
export class PlanSource {
  readonly repo: Repo;
  readonly branch: string;
  readonly planPath: string;
  readonly name: string;
  /** The plan and its progress file, or nothing if they lie outside the repository. */
  readonly paths: readonly string[];
  readonly #places: readonly PlanPlace[];
  readonly #oneAtATime = pLimit(1);
  #lastRead: PlanFiles;
  /** What the branch held when `#lastRead` was at least as new as that. */
  #seenOnBranch = "";
  /** Marks that are on disk and in no commit, which switching branch would otherwise hide. */
  #uncommitted: Mark[] = [];
  /** Marks that wait for the user to finish a merge or a rebase. */
  #unwritten: Mark[] = [];

  static async open(repo: Repo, branch: string, planPath: string, name: string): Promise<PlanSource> {
    const files = readPlanFiles(planPath, name);
    const places = await placesOf(repo, planPath);
    for (const { path } of places) await removeDrafts(join(repo.root, dirname(path)), basename(path));
    const source = new PlanSource(repo, branch, planPath, files, places);
    source.#seenOnBranch = await source.#idsAt(await tipOf(repo, branch));
    return source;
  }

  private constructor(repo: Repo, branch: string, planPath: string, files: PlanFiles, places: PlanPlace[]) {
    this.repo = repo;
    this.branch = branch;
    this.planPath = planPath;
    this.name = files.name;
    this.paths = places.map((place) => place.path);
    this.#places = places;
    this.#lastRead = files;
  }

  /** The files as they were last read or marked. */
  get latest(): PlanFiles {
    return this.#lastRead;
  }

  read(): Promise<PlanFiles> {
    return this.inTurn((checkout) => this.readIn(checkout));
  }

  /** Records blocks, skips and reopenings. While the branch is checked out, the next landing commits them. */
  mark(marks: Mark[]): Promise<void> {
    return this.inTurn(async (checkout) => {
      if (checkout) this.#uncommitted.push(...marks);
      else await this.#commitMarks(marks);
      if (this.#isUnsettled(checkout)) this.#unwritten.push(...marks);
      else await this.markOnDisk(checkout, marks);
    });
  }

  /** Runs `work` when no other read, mark or landing is under way. It is told where the branch is checked out. */
  inTurn<T>(work: (checkout: Repo | undefined) => Promise<T>): Promise<T> {
    return this.#oneAtATime(async () => work(await checkoutOf(this.repo, this.branch)));
  }

  /** `read`, for a caller whose turn it is. */
  async readIn(checkout: Repo | undefined): Promise<PlanFiles> {
    const path = this.#isUnsettled(checkout) ? undefined : this.pathOnDisk(checkout);
    if (!path) return this.#readBranch();
    if (this.#unwritten.length > 0) await this.markOnDisk(checkout, []);
    this.#lastRead = readPlanFiles(path, this.name);
    return this.#lastRead;
  }

  /** Where the plan is on disk, or undefined while only the branch has it. */
  pathOnDisk(checkout: Repo | undefined): string | undefined {
    if (this.#committed.length === 0 || checkout?.root === this.repo.root) return this.planPath;
    const plan = this.#committed.find((place) => place.part === "plan");
    return plan && checkout && join(checkout.root, plan.path);
  }

  /** The files are read afresh, so that an edit made a moment ago is kept. */
  async markOnDisk(checkout: Repo | undefined, marks: Mark[]): Promise<void> {
    const path = this.pathOnDisk(checkout);
    if (!path) return this.#markIgnored(marks);
    this.#lastRead = applyMarks(readPlanFiles(path, this.name), [...this.#unwritten, ...marks]);
    await writePlanFiles(path, this.#lastRead);
    this.#unwritten = [];
  }

  /** Notes that a commit on the branch now holds these files. */
  landed(files: PlanFiles): void {
    this.#lastRead = files;
    this.#uncommitted = [];
    this.#seenOnBranch = "";
  }

  /** The files by path: those that commits hold, or all that lie in the repository. */
  textsOf(files: PlanFiles, which: "committed" | "all"): PlanText[] {
    const places = which === "all" ? this.#places : this.#committed;
    return places.map(({ part, path }) => ({ path, text: files[part] }));
  }

  get #committed(): PlanPlace[] {
    return this.#places.filter((place) => place.committed);
  }

  get #ignored(): PlanPlace[] {
    return this.#places.filter((place) => !place.committed);
  }

  /** A merge or a rebase shows older plan files, or ones with conflict markers, and an edit would hold it up. */
  #isUnsettled(checkout: Repo | undefined): boolean {
    if (!checkout || this.#committed.length === 0) return false;
    return operationUnderWay(checkout) !== undefined;
  }

  /** Where git ignores just one of the two files, that one stays on disk whatever the branch. */
  async #markIgnored(marks: Mark[]): Promise<void> {
    for (const { part, path } of this.#ignored) {
      const text = applyMarks(await this.#readBranch(), marks)[part];
      if (text !== undefined) await writeIfChanged(join(this.repo.root, path), text);
    }
  }

  async #idsAt(commit: string): Promise<string> {
    const entries = await entriesAround(this.repo, commit, this.paths);
    return JSON.stringify(entries.filter(({ path }) => this.paths.includes(path)));
  }

  async #readBranch(): Promise<PlanFiles> {
    const tip = await tipOf(this.repo, this.branch);
    const ids = await this.#idsAt(tip);
    const files = { ...this.#lastRead };
    for (const { part, path } of this.#ignored) {
      const text = textOf(join(this.repo.root, path));
      if (text !== undefined) files[part] = text;
    }
    if (ids !== this.#seenOnBranch) {
      for (const { part, path } of this.#committed) {
        const { ok, stdout } = await tryGit(this.repo, ["cat-file", "--filters", `${tip}:${path}`]);
        if (ok) files[part] = stdout.toString();
      }
      this.#seenOnBranch = ids;
    }
    this.#lastRead = this.#uncommitted.length > 0 ? applyMarks(files, this.#uncommitted) : files;
    return this.#lastRead;
  }

  async #commitMarks(marks: Mark[]): Promise<void> {
    if (this.#committed.length === 0) return;
    const { repo, branch } = this;
    const parent = await headOf(repo, branch);
    const tip = parent ?? (await emptyCommit(repo));
    const files = applyMarks(await this.readIn(undefined), marks);
    const texts = this.textsOf(files, "committed");
    const { commit } = await buildCommit(repo, {
      parent,
      code: tip,
      planAsIn: tip,
      texts,
      message: "chore: update the plan's progress",
    });
    if ((await this.#idsAt(commit)) === (await this.#idsAt(tip))) return;
    await writeIntent(repo, { branch, tip, commit, planPaths: [], staged: [], marks });
    const { ok, stderr } = await advanceBranch(repo, branch, { parent, commit });
    await dropIntent(repo);
    if (ok) return this.landed(files);
    if ((await headOf(repo, branch)) === parent) throw gitFailure(["update-ref"], stderr);
    await this.#commitMarks(marks);
  }
}
