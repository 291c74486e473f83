import { createHash } from "node:crypto";
import { constants, type Dirent, type Stats } from "node:fs";
import { copyFile, lstat, mkdir, readdir, readlink, realpath, stat, symlink } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, posix, resolve } from "node:path";
import pLimit from "p-limit";
import { ifPresent } from "../shell/files.ts";
import { pathWithin } from "../shell/paths.ts";
import { coveredBy, exists, lineageOf, makeWayFor, withoutSlash } from "./disk.ts";
import { filesUnder } from "./files-under.ts";
import { untrackedMatching } from "./loose-files.ts";
import { type Repo } from "./repo.ts";

/** For each folder. */
const copiesAtOnce = 4;

/** The checkout's ignored paths that a workspace gets a copy of. */
export async function provisionsOf(repo: Repo, extra: readonly string[]): Promise<string[]> {
  const ignored = (await untrackedMatching(repo, ["--exclude-standard"])).map(withoutSlash);
  const named = [...(await includedPaths(repo)), ...extra].map((path) => withoutSlash(posix.normalize(path)));
  const modules = ignored.flatMap(
    (path) => lineageOf(path).find((part) => posix.basename(part) === "node_modules") ?? [],
  );
  // Naming a folder that is only partly ignored asks for the ignored files in it.
  const wanted = [
    ...modules.filter(coveredBy(ignored)),
    ...named.filter(coveredBy(ignored)),
    ...ignored.filter(coveredBy(named)),
  ];
  const isWanted = coveredBy(wanted);
  const paths = [];
  for (const path of new Set(wanted)) {
    const source = join(repo.root, path);
    // A copy of a virtual environment would go on running the checkout's code.
    const isCopyable = (await ifPresent(stat(source))) && !exists(join(source, "pyvenv.cfg"));
    if (isCopyable && !isWanted(posix.dirname(path))) paths.push(path);
  }
  return paths.sort();
}

/** Changes when the path does. Every package manager writes near the top of `node_modules`, so that is enough there. */
export async function versionOf(root: string, path: string): Promise<string> {
  const real = await ifPresent(realpath(join(root, path)));
  if (!real) return "absent";
  const isModules = posix.basename(path) === "node_modules";
  const skips = (inner: string): boolean =>
    isModules && /^[^/]+\/(\.cache|\.vite|[^/]+\/[^/]+\/)/.test(inner);
  const stamps = (await filesUnder(dirname(real), [basename(real)], skips)).map(async (file) => {
    const stats = await ifPresent(lstat(join(dirname(real), file)));
    return [file, stats?.size, stats?.mtimeMs, stats?.ino];
  });
  return createHash("sha256")
    .update(JSON.stringify(await Promise.all(stamps)))
    .digest("hex");
}

/** Makes a real copy, so that nothing done to it reaches the checkout, and no link in it leads back there. */
export async function copyProvision(repo: Repo, root: string, path: string): Promise<void> {
  const source = await realpath(join(repo.root, path));
  const counterpartOf = (target: string): string => {
    const inCopy = pathWithin(source, target);
    const inner = inCopy === undefined ? pathWithin(repo.root, target) : posix.join(path, inCopy);
    return inner === undefined ? target : join(root, inner);
  };
  await copy(source, await makeWayFor(root, path), await stat(source), counterpartOf);
}

type Relink = (target: string) => string;

/** `fs.cp` takes one file at a time, which is several times slower. All at once would fill the memory. */
async function copy(from: string, to: string, kind: Dirent | Stats, relink: Relink): Promise<void> {
  if (kind.isFile()) return copyFile(from, to, constants.COPYFILE_FICLONE);
  if (kind.isSymbolicLink()) return copyLink(from, to, relink);
  if (!kind.isDirectory()) return;
  const [entries] = await Promise.all([readdir(from, { withFileTypes: true }), mkdir(to)]);
  await pLimit(copiesAtOnce).map(entries, (entry) =>
    ifPresent(copy(join(from, entry.name), join(to, entry.name), entry, relink)),
  );
}

/** A link keeps its text wherever that leads to the right place. */
async function copyLink(from: string, to: string, relink: Relink): Promise<void> {
  const text = await readlink(from);
  const spelled = resolve(dirname(from), text);
  const wanted = relink(isAbsolute(text) ? await realpath(spelled).catch(() => spelled) : spelled);
  const isFolder = (await stat(from).catch(() => undefined))?.isDirectory();
  await symlink(resolve(dirname(to), text) === wanted ? text : wanted, to, isFolder ? "junction" : "file");
}

async function includedPaths(repo: Repo): Promise<string[]> {
  const list = join(repo.root, ".worktreeinclude");
  return exists(list) ? untrackedMatching(repo, [`--exclude-from=${list}`]) : [];
}
