import { createHash } from "node:crypto";
import { constants, type Dirent, type Stats } from "node:fs";
import { copyFile, mkdir, readdir, readlink, realpath, stat, symlink } from "node:fs/promises";
import { dirname, isAbsolute, join, posix, relative, resolve } from "node:path";
import { coveredBy, exists, ifPresent, lineageOf, makeWayFor, pathWithin, withoutSlash } from "./disk.ts";
import { stampFiles } from "./file-stamps.ts";
import { type Repo, untrackedMatching } from "./repo.ts";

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
    const isCopyable = (await ifPresent(stat(source))) && !(await exists(join(source, "pyvenv.cfg")));
    if (isCopyable && !isWanted(posix.dirname(path))) paths.push(path);
  }
  return paths.sort();
}

/** Changes when the path does. Every package manager writes near the top of `node_modules`, so that is enough there. */
export async function versionOf(repo: Repo, path: string): Promise<string> {
  const source = await realpath(join(repo.root, path));
  const isDeep = (inner: string): boolean =>
    posix.basename(path) === "node_modules" && /^\.\/(\.cache|\.vite|[^/]+\/[^/]+\/)/.test(inner);
  const stamps = await stampFiles(dirname(source), [relative(dirname(source), source)], (inner) =>
    isDeep(inner.replace(/^[^/]+/, ".")),
  );
  return createHash("sha256")
    .update(JSON.stringify([...stamps]))
    .digest("hex");
}

/** Makes a real copy, so that nothing done to it reaches the checkout, and no link in it leads back there. */
export async function copyProvision(repo: Repo, root: string, path: string): Promise<void> {
  const source = await realpath(join(repo.root, path));
  const copy = async (from: string, to: string, kind: Dirent | Stats): Promise<void> => {
    if (kind.isFile()) return copyFile(from, to, constants.COPYFILE_FICLONE);
    if (kind.isSymbolicLink()) return copyLink(from, to);
    if (!kind.isDirectory()) return;
    const [entries] = await Promise.all([readdir(from, { withFileTypes: true }), mkdir(to)]);
    await Promise.all(
      entries.map((entry) => ifPresent(copy(join(from, entry.name), join(to, entry.name), entry))),
    );
  };
  const copyLink = async (from: string, to: string): Promise<void> => {
    const text = await readlink(from);
    const spelled = resolve(dirname(from), text);
    const target = isAbsolute(text) ? await realpath(spelled).catch(() => spelled) : spelled;
    const inCopy = pathWithin(source, target);
    const inCheckout = inCopy === undefined ? pathWithin(repo.root, target) : posix.join(path, inCopy);
    const wanted = inCheckout === undefined ? target : join(root, inCheckout);
    const isFolder = (await stat(from).catch(() => undefined))?.isDirectory();
    await symlink(resolve(dirname(to), text) === wanted ? text : wanted, to, isFolder ? "junction" : "file");
  };
  await copy(source, await makeWayFor(root, path), await stat(source));
}

async function includedPaths(repo: Repo): Promise<string[]> {
  const list = join(repo.root, ".worktreeinclude");
  return (await exists(list)) ? untrackedMatching(repo, [`--exclude-from=${list}`]) : [];
}
