import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { coveredBy, exists, lineageOf, makeWayFor, readRecord, remove, writeRecord } from "./disk.ts";
import { filesUnder } from "./files-under.ts";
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

/** Installed packages. A file added to one of these can make a check pass that would fail elsewhere. */
const installation = /^(?:.*?\/)??(?:node_modules|\.?venv|vendor|\.tox|\.yarn|Pods)(?=\/|$)/;
/** Caches that tools keep wherever they run, and check against their sources. */
const toolCache =
  /(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.eslintcache|node_modules\/\.(?:cache|vite|vite-temp|vitest|tmp))(?:\/|$)/;
/** Build folders whose tools check their own freshness. */
const buildCache = /(?:^|\/)(?:target|\.gradle|\.turbo|\.nx|\.parcel-cache|\.zig-cache|\.stack-work)(?:\/|$)/;
/** What an install leaves among the sources. */
const installRecord = /(?:\.egg-info|\.husky|\.pnp\.[\w.]+|\.pnpm-store|[.-]lock(?:\.json|\.yaml)?)(?:\/|$)/;

/** Python takes bytecode for fresh if its source has the same size, and was written in the same second. */
function isOwnBytecode(path: string): boolean {
  return /(?:^|\/)__pycache__$/.test(path) && !installation.test(path);
}

function isCache(path: string): boolean {
  return toolCache.test(path) || (buildCache.test(path) && !installation.test(path));
}

/** What a workspace holds beside the project's files: copies from the checkout, and what Setup made. */
export class IgnoredFiles {
  readonly #repo: Repo;
  readonly #root: string;
  readonly #sealed: SealedFiles;
  readonly #records: { copies: string; seal: string };
  /** For each copied path, the versions of the original and of the copy when it was made. */
  #copies = new Map<string, string>();
  #seal: Seal = { paths: [] };

  constructor(repo: Repo, root: string, recordDir: string) {
    this.#repo = repo;
    this.#root = root;
    this.#sealed = new SealedFiles(repo, root, join(recordDir, "sealed"));
    this.#records = { copies: join(recordDir, "copies.json"), seal: join(recordDir, "seal.json") };
  }

  async load(): Promise<void> {
    this.#copies = new Map(await readRecord(this.#records.copies, copiesSchema));
    this.#seal = (await readRecord(this.#records.seal, sealSchema)) ?? { paths: [] };
    if (await exists(this.#records.seal)) await this.#sealed.heal();
  }

  get stamp(): string | undefined {
    return this.#seal.stamp;
  }

  get code(): string | undefined {
    return this.#seal.code;
  }

  get copied(): string[] {
    return [...this.#copies.keys()];
  }

  /** What stays out of every commit, whatever `.gitignore` comes to say. */
  get private(): string[] {
    const installed = this.#seal.paths.flatMap((path) => /^(?:.*\/)?venv(?=\/|$)/.exec(path) ?? []);
    return [...new Set([...this.copied, ...installed])];
  }

  /** `isTaken` names paths that must not be overwritten. */
  async provide(extra: readonly string[], isTaken: (path: string) => Promise<boolean>): Promise<void> {
    const wanted = await provisionsOf(this.#repo, extra);
    for (const path of this.copied.filter((each) => !wanted.includes(each))) await this.#withdraw(path);
    for (const path of wanted) {
      const source = await versionOf(this.#repo.root, path);
      const versions = async (): Promise<string> => `${source} ${await versionOf(this.#root, path)}`;
      if (this.#copies.get(path) === (await versions())) continue;
      if (await isTaken(path)) continue;
      // Noted before it is whole, so that not even half a copy can enter a commit.
      await this.#noteCopy(path, "partial");
      await this.#unseal([path]);
      await copyProvision(this.#repo, this.#root, path);
      await this.#noteCopy(path, await versions());
    }
  }

  /** Those that were made from the project's code: no copy, installation or cache. */
  builtAmong(paths: readonly string[]): string[] {
    const isCopied = coveredBy(this.copied);
    const isVenv = (folder: string): boolean => existsSync(join(this.#root, folder, "pyvenv.cfg"));
    return paths
      .filter((path) => !(isCopied(path) || isCache(path) || installation.test(path)))
      .filter((path) => !installRecord.test(path) && !lineageOf(path).some(isVenv));
  }

  /** Removes what was built and sealed, and gives the sealed paths that are left. */
  async unbuild(): Promise<string[]> {
    const built = this.builtAmong(this.#seal.paths);
    await this.#unseal(built);
    await Promise.all(built.map((path) => makeWayFor(this.#root, path)));
    return this.#seal.paths.filter((path) => !isCache(path));
  }

  async seal(stamp: string, code: string | undefined, present: string[]): Promise<void> {
    await this.#save({ paths: [] });
    await this.#sealed.remember(await filesUnder(this.#root, present, isCache));
    await this.#save({ stamp, code, paths: present });
  }

  async sweep(listing: Promise<string[]>, spared: readonly string[]): Promise<void> {
    const { paths } = this.#seal;
    const [present, { altered, added }] = await Promise.all([
      listing,
      paths.length > 0 ? this.#sealed.compare(spared) : { altered: [], added: [] },
    ]);
    const [isSealed, isPresent, isCopied] = [coveredBy(paths), coveredBy(present), coveredBy(this.copied)];
    const holdsSealed = new Set(paths.flatMap(lineageOf));
    const isKnown = (path: string): boolean => isSealed(path) || holdsSealed.has(path);
    const addedFiles = await filesUnder(
      this.#root,
      added.filter(coveredBy(present.filter(isKnown))),
      isCache,
    );
    const isStray = (path: string): boolean => isOwnBytecode(path) || !(isKnown(path) || isCache(path));
    const strays = [...present.filter(isStray), ...addedFiles];
    await Promise.all(strays.map((path) => remove(join(this.#root, path))));

    const tampered = addedFiles.filter((path) => installation.test(path) || isCopied(path));
    const touched = new Set([...altered, ...tampered].filter(isSealed).flatMap(lineageOf));
    // An installation goes as a whole, even where git lists it piece by piece.
    const spoiled = paths.filter((path) => touched.has(installation.exec(path)?.[0] ?? path));
    if (spoiled.length === 0) return;
    await this.#unseal(spoiled);
    await this.#remove([...spoiled.filter(isPresent), ...present.filter(coveredBy(spoiled))]);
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
    const stamp = this.builtAmong(paths).length === paths.length ? this.#seal.stamp : undefined;
    await this.#save({ stamp, paths: this.#seal.paths.filter((path) => !isGone(path)) });
  }

  async #save(seal: Seal): Promise<void> {
    await writeRecord(this.#records.seal, seal);
    this.#seal = seal;
  }
}
