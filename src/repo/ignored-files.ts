import { join } from "node:path";
import * as z from "zod";
import { coveredBy, lineageOf, makeWayFor, readRecord, remove, writeRecord } from "./disk.ts";
import { type FileStamps, stampFiles } from "./file-stamps.ts";
import { copyProvision, provisionsOf, versionOf } from "./provisions.ts";
import type { Repo } from "./repo.ts";

const pairsSchema = z.array(z.tuple([z.string(), z.string()]));
const sealSchema = z.object({ stamp: z.string().optional(), paths: z.array(z.string()), files: pairsSchema });

interface Seal {
  stamp: string | undefined;
  paths: string[];
  files: FileStamps;
}

/** Installed packages. A file added to one of these can make a check pass that would fail elsewhere. */
const installation = /^(?:.*?\/)??(?:node_modules|\.?venv|vendor|\.tox|\.yarn|Pods)(?=\/|$)/;
/** Caches that tools keep wherever they run, and check against their sources. */
const toolCache =
  /(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.eslintcache|node_modules\/\.(?:cache|vite|vite-temp|vitest|tmp))(?:\/|$)/;
/** Build folders whose tools check their own freshness. */
const buildCache = /(?:^|\/)(?:target|\.gradle|\.turbo|\.nx|\.parcel-cache|\.zig-cache|\.stack-work)(?:\/|$)/;

function isCache(path: string): boolean {
  return toolCache.test(path) || (buildCache.test(path) && !installation.test(path));
}

/** What a workspace holds beside the project's files: copies from the checkout, and what Setup made. */
export class IgnoredFiles {
  readonly #repo: Repo;
  readonly #root: string;
  readonly #records: { copies: string; seal: string };
  /** For each copied path, the versions of the original and of the copy when it was made. */
  #copies = new Map<string, string>();
  #seal: Seal = { stamp: undefined, paths: [], files: new Map() };

  constructor(repo: Repo, root: string, recordDir: string) {
    this.#repo = repo;
    this.#root = root;
    this.#records = { copies: join(recordDir, "copies.json"), seal: join(recordDir, "seal.json") };
  }

  async load(): Promise<void> {
    this.#copies = new Map(await readRecord(this.#records.copies, pairsSchema));
    const seal = await readRecord(this.#records.seal, sealSchema);
    this.#seal = { stamp: seal?.stamp, paths: seal?.paths ?? [], files: new Map(seal?.files) };
  }

  get stamp(): string | undefined {
    return this.#seal.stamp;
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

  async seal(stamp: string, present: string[]): Promise<void> {
    await this.#save({ stamp, paths: present, files: await stampFiles(this.#root, present, isCache) });
  }

  async sweep(present: string[]): Promise<void> {
    const { paths, files: sealed } = this.#seal;
    const isSealed = coveredBy(paths);
    const holdsSealed = new Set(paths.flatMap(lineageOf));
    const isKnown = (path: string): boolean => isSealed(path) || holdsSealed.has(path);
    const strays = present.filter((path) => !isKnown(path) && !isCache(path));
    const files = await stampFiles(this.#root, present.filter(isKnown), isCache);

    const altered = [];
    for (const [path, stamp] of sealed) if (files.get(path) !== stamp) altered.push(path);
    const isCopied = coveredBy(this.copied);
    for (const path of files.keys()) {
      if (sealed.has(path)) continue;
      if (isSealed(path) && (installation.test(path) || isCopied(path))) altered.push(path);
      else strays.push(path);
    }
    await Promise.all(strays.map((path) => remove(join(this.#root, path))));
    if (altered.length === 0) return;
    // An installation goes as a whole, even where git lists it piece by piece.
    const touched = new Set(altered.flatMap(lineageOf));
    const spoiled = paths.filter((path) => touched.has(installation.exec(path)?.[0] ?? path));
    await this.#unseal(spoiled);
    await this.#remove([...spoiled.filter(coveredBy(present)), ...present.filter(coveredBy(spoiled))]);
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

  async #unseal(paths: string[]): Promise<void> {
    const isGone = coveredBy(paths);
    const kept = this.#seal.paths.filter((path) => !isGone(path));
    if (this.stamp === undefined && kept.length === this.#seal.paths.length) return;
    const files = new Map([...this.#seal.files].filter(([path]) => !isGone(path)));
    await this.#save({ stamp: undefined, paths: kept, files });
  }

  async #save(seal: Seal): Promise<void> {
    await writeRecord(this.#records.seal, { ...seal, files: [...seal.files] });
    this.#seal = seal;
  }
}
