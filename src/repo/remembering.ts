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

/** For what every workspace of a run would ask alike. A run has a `Repo` of its own, so the next one asks anew. */
export function oncePerRun<Answer>(ask: (repo: Repo) => Promise<Answer>): (repo: Repo) => Promise<Answer> {
  const answers = new WeakMap<Repo, Promise<Answer>>();
  return (repo) => {
    const answer = answers.get(repo) ?? ask(repo);
    answers.set(repo, answer);
    return answer;
  };
}
