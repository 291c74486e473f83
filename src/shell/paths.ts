import { isAbsolute, relative, sep } from "node:path";

/** The path as git names it in `root`, or undefined if it lies outside. */
export function pathWithin(root: string, path: string): string | undefined {
  const inner = relative(root, path);
  const parts = inner.split(sep);
  return isAbsolute(inner) || parts[0] === ".." ? undefined : parts.join("/");
}

/** Whether the path is that folder, or lies in it. Links are not followed. */
export function isWithin(path: string, folder: string): boolean {
  return pathWithin(folder, path) !== undefined;
}

/** Whether a part of the path is `.git`, for which Windows and macOS have several spellings. */
export function isUnderGit(path: string): boolean {
  return path.split(/[/\\]/).some((name) => /^(\.git[. ]*(:.*)?|git~1)$/i.test(name));
}
