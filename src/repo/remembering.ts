import QuickLRU from "quick-lru";
import type { Repo } from "./repo.ts";

/**
 * Keeps the newest answers to a question about a repository. A run has a `Repo` of its own, so the next one asks
 * anew. Commits must be named by id: what they hold never changes.
 */
export function remembering<Keys extends string[], Answer>(
  maxSize: number,
  ask: (repo: Repo, ...keys: Keys) => Promise<Answer>,
): (repo: Repo, ...keys: Keys) => Promise<Answer> {
  const byRepo = new WeakMap<Repo, QuickLRU<string, Promise<Answer>>>();
  return (repo, ...keys) => {
    const known = byRepo.get(repo) ?? new QuickLRU({ maxSize });
    const key = keys.join("\0");
    const answer =
      known.get(key) ??
      ask(repo, ...keys).catch((error: unknown) => {
        known.delete(key);
        throw error;
      });
    byRepo.set(repo, known.set(key, answer));
    return answer;
  };
}

/** For what every workspace of a run would ask alike. */
export function oncePerRun<Answer>(ask: (repo: Repo) => Promise<Answer>): (repo: Repo) => Promise<Answer> {
  return remembering(1, ask);
}
