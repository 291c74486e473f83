import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import {
  coveredBy,
  exists,
  explainDiskError,
  lineageOf,
  makeWayFor,
  readRecord,
  remove,
  writeRecord,
} from "./disk.ts";
import { filesUnder } from "./files-under.ts";
import { installation, installRecord, isCache, isOwnBytecode } from "./ignored-kinds.ts";
import { copyProvision, provisionsOf, versionOf } from "./provisions.ts";
import type { Repo } from "./repo.ts";
import { SealedFiles } from "./sealed-files.ts";

const copiesSchema = z.array(z.tuple([z.string(), z.string()]));
const sealSchema = z.object({
  stamp: z.string().optional(),
  code: z.string().optional(),
  paths: z.array(z.string()),
});

type Seal = z.infer<typeof sealSchema>;

/** What the workspace knows of its files. */
interface Files {
  root: string;
  /** Patterns for what counts as ignored, whatever `.gitignore` says. */
  spared(): string[];
  /** The ignored paths now present: all, or those that bear on these. */
  list(among?: readonly string[]): Promise<string[]>;
  /** Whether a copy must not overwrite this path. */
  isTaken(path: string): Promise<boolean>;
}

/** What a workspace holds beside the project's files: copies from the checkout, and what Setup made. */
export class IgnoredFiles {
  readonly #repo: Repo;
  readonly #root: string;
  readonly #files: Files;
  readonly #sealed: SealedFiles;
  readonly #records: { copies: string; seal: string };
  /** For each copied path, the versions of the original and of the copy when it was made. */
  #copies = new Map<string, string>();
  #seal: Seal = { paths: [] };

  constructor(repo: Repo, recordDir: string, files: Files) {
    const { root } = files;
    this.#files = files;
    this.#repo = repo;
    this.#root = root;
    this.#sealed = new SealedFiles(repo, root, join(recordDir, "sealed"));
    this.#records = { copies: join(recordDir, "copies.json"), seal: join(recordDir, "seal.json") };
  }

  async load(): Promise<void> {
    this.#copies = new Map(readRecord(this.#records.copies, copiesSchema));
    this.#seal = readRecord(this.#records.seal, sealSchema) ?? { paths: [] };
    if (exists(this.#records.seal)) await this.#sealed.heal();
  }

  /** The stamp of the last `seal`, for as long as the copies and installations that it sealed are intact. */
  get stamp(): string | undefined {
    return this.#seal.stamp;
  }

  /** The `code` of the last `seal`, for as long as all that it sealed is intact. */
  get builtFrom(): string | undefined {
    return this.#seal.code;
  }

  /** The paths that were copied from the checkout. */
  get copied(): string[] {
    return [...this.#copies.keys()];
  }

  /** What stays out of every commit, whatever `.gitignore` comes to say. */
  get private(): string[] {
    const installed = this.#seal.paths.flatMap((path) => /^(?:.*\/)?venv(?=\/|$)/.exec(path) ?? []);
    return [...new Set([...this.copied, ...installed])];
  }

  /** Those of these paths that git ignores. */
  async among(paths: readonly string[]): Promise<string[]> {
    return paths.length > 0 ? paths.filter(coveredBy(await this.#files.list(paths))) : [];
  }

  /** Copies in the checkout's `node_modules`, what `.worktreeinclude` names, and the ignored paths in `extra`. */
  async provide(extra: readonly string[]): Promise<void> {
    const wanted = await provisionsOf(this.#repo, extra);
    for (const path of this.copied.filter((each) => !wanted.includes(each))) await this.#withdraw(path);
    for (const path of wanted) {
      const source = await versionOf(this.#repo.root, path);
      const versions = async (): Promise<string> => `${source} ${await versionOf(this.#root, path)}`;
      if (this.#copies.get(path) === (await versions())) continue;
      if (await this.#files.isTaken(path)) continue;
      // Noted before it is whole, so that not even half a copy can enter a commit.
      await this.#noteCopy(path, "partial");
      await this.#unseal([path]);
      await copyProvision(this.#repo, this.#root, path).catch(explainDiskError);
      await this.#noteCopy(path, await versions());
    }
  }

  /** The paths now present that were made from the project's code. */
  async built(): Promise<string[]> {
    return this.#builtAmong(await this.#files.list());
  }

  /** Removes what was built and sealed, and gives the sealed paths that are left. */
  async unbuild(): Promise<string[]> {
    const built = this.#builtAmong(this.#seal.paths);
    await this.#unseal(built);
    await Promise.all(built.map((path) => makeWayFor(this.#root, path)));
    return this.#seal.paths.filter((path) => !isCache(path));
  }

  /** Records the files now present as what Setup left for this stamp, and built from this code. */
  async seal(stamp: string, code?: string): Promise<void> {
    const present = await this.#files.list();
    await this.#save({ paths: [] });
    await this.#sealed.remember(await filesUnder(this.#root, present, isCache));
    await this.#save({ stamp, code, paths: present });
  }

  /** The files that `sweep` would remove for being new, apart from installed packages. */
  async strays(): Promise<string[]> {
    const { strays } = await this.#survey();
    return filesUnder(this.#root, strays, (path) => isCache(path) || installation.test(path));
  }

  /** Removes the files that are neither sealed nor caches. What was sealed and then changed goes too. */
  async sweep(): Promise<void> {
    const { present, strays, spoiled } = await this.#survey();
    await Promise.all(strays.map((path) => remove(join(this.#root, path))));
    if (spoiled.length === 0) return;
    await this.#unseal(spoiled);
    await this.#remove([...spoiled.filter(coveredBy(present)), ...present.filter(coveredBy(spoiled))]);
  }

  /** The ignored paths now present, those that are new since the seal, and the sealed ones that were changed. */
  async #survey(): Promise<{ present: string[]; strays: string[]; spoiled: string[] }> {
    const { paths } = this.#seal;
    const tops = [...new Set(paths.flatMap((path) => lineageOf(path)[0] ?? []))];
    const [present, { altered, added }] = await Promise.all([
      this.#files.list(),
      paths.length > 0 ? this.#sealed.compare(this.#files.spared(), tops) : { altered: [], added: [] },
    ]);
    const [isSealed, isCopied] = [coveredBy(paths), coveredBy(this.copied)];
    const holdsSealed = new Set(paths.flatMap(lineageOf));
    const isKnown = (path: string): boolean => isSealed(path) || holdsSealed.has(path);
    const addedFiles = await filesUnder(
      this.#root,
      added.filter(coveredBy(present.filter(isKnown))),
      isCache,
    );
    const isStray = (path: string): boolean => isOwnBytecode(path) || !(isKnown(path) || isCache(path));
    const tampered = addedFiles.filter((path) => installation.test(path) || isCopied(path));
    const touched = new Set([...altered, ...tampered].filter(isSealed).flatMap(lineageOf));
    // An installation goes as a whole, even where git lists it piece by piece.
    const spoiled = paths.filter((path) => touched.has(installation.exec(path)?.[0] ?? path));
    return { present, strays: [...present.filter(isStray), ...addedFiles], spoiled };
  }

  /** Those that are no copy, installation or cache. */
  #builtAmong(paths: readonly string[]): string[] {
    const isCopied = coveredBy(this.copied);
    const isVenv = (folder: string): boolean => existsSync(join(this.#root, folder, "pyvenv.cfg"));
    return paths
      .filter((path) => !(isCopied(path) || isCache(path) || installation.test(path)))
      .filter((path) => !installRecord.test(path) && !lineageOf(path).some(isVenv));
  }

  async #remove(paths: string[]): Promise<void> {
    for (const path of new Set(paths)) await makeWayFor(this.#root, path);
  }

  async #withdraw(copy: string): Promise<void> {
    await this.#unseal([copy]);
    await this.#remove([copy]);
    this.#copies.delete(copy);
    await writeRecord(this.#records.copies, [...this.#copies]);
  }

  async #noteCopy(path: string, version: string): Promise<void> {
    await writeRecord(this.#records.copies, [...this.#copies.set(path, version)]);
  }

  /** The stamp outlasts what was only built. */
  async #unseal(paths: string[]): Promise<void> {
    const isGone = coveredBy(paths);
    const stamp = this.#builtAmong(paths).length === paths.length ? this.#seal.stamp : undefined;
    await this.#save({ stamp, paths: this.#seal.paths.filter((path) => !isGone(path)) });
  }

  async #save(seal: Seal): Promise<void> {
    await writeRecord(this.#records.seal, seal);
    this.#seal = seal;
  }
}
