import { existsSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";

/** How many running commands have a mount on each placeholder. */
const users = new Map<string, number>();

/**
 * To keep a missing path from being made, bubblewrap mounts on an empty file or folder that it leaves
 * there. The runtime removes those only when no command runs in any workspace; this removes each as
 * soon as the last command that needs it has ended.
 */
export async function withPlaceholders<Result>(
  guarded: string[],
  run: () => Promise<Result>,
): Promise<Result> {
  const placeholders = new Set(guarded.flatMap((path) => placeholderFor(path) ?? []));
  for (const path of placeholders) users.set(path, (users.get(path) ?? 0) + 1);
  try {
    return await run();
  } finally {
    placeholders.forEach(release);
  }
}

/** The outermost missing part of the path. */
function placeholderFor(path: string): string | undefined {
  if (users.has(path)) return path;
  const parent = dirname(path);
  if (parent === path) return undefined;
  return placeholderFor(parent) ?? (existsSync(path) ? undefined : path);
}

function release(path: string): void {
  const others = (users.get(path) ?? 1) - 1;
  if (others > 0) {
    users.set(path, others);
    return;
  }
  users.delete(path);
  if (!existsSync(path)) return;
  const stats = lstatSync(path);
  const isEmpty = stats.isDirectory() ? readdirSync(path).length === 0 : stats.size === 0;
  if (isEmpty) rmSync(path, { recursive: true, force: true });
}
