import QuickLRU from "quick-lru";
import type { Repo } from "./repo.ts";

/** Keeps the newest answers to a question about commits. These must be named by id: what they hold never changes. */
export function remembering<Keys extends string[], Item>(
  maxSize: number,
  look: (repo: Repo, ...keys: Keys) => Promise<Item[]>,
): (repo: Repo, ...keys: Keys) => Promise<readonly Item[]> {
  const byRepo = new WeakMap<Repo, QuickLRU<string, Item[]>>();
  return async (repo, ...keys) => {
    const known = byRepo.get(repo) ?? new QuickLRU({ maxSize });
    const items = known.get(keys.join()) ?? (await look(repo, ...keys));
    byRepo.set(repo, known.set(keys.join(), items));
    return items;
  };
}
