/** Keeps the results for the last two lists of arguments. Callers share a result, so none may change it. */
export function remembered<Args extends unknown[], Result>(
  work: (...args: Args) => Result,
): (...args: Args) => Result {
  let recent: { args: Args; result: Result }[] = [];
  return (...args) => {
    const known = recent.find((call) => call.args.every((arg, index) => arg === args[index]));
    const latest = known ?? { args, result: work(...args) };
    recent = [latest, ...recent.filter((call) => call !== latest)].slice(0, 2);
    return latest.result;
  };
}

/** For labels and status words: every task repeats the same few, and each takes many patterns to look up. */
export function rememberedByWord<Result>(work: (word: string) => Result): (word: string) => Result {
  const known = new Map<string, Result>();
  return (word) => {
    if (known.size > 500) known.clear();
    if (!known.has(word)) known.set(word, work(word));
    return known.get(word) as Result;
  };
}
