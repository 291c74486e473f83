import { posix } from "node:path";
import { MAKEFILES, rulesBehind, rulesOf, settingsOf } from "../../project/makefile.ts";
import { asksToChange } from "../asked-for.ts";
import { type Invoked, invokedBy } from "../scripts.ts";
import { before, type Comparison, existed, isAdded, now } from "./comparison.ts";
import { type Rewritten, wholeFile } from "./rewritten.ts";

/** Only a check's own recipes go back: a task may well add a source file to the Makefile's lists. */
export async function rewrittenRecipes(
  { makeTargets }: Invoked,
  cwd: string,
  comparison: Comparison,
  rewrittenAmong: (inner: Invoked) => Promise<Rewritten[]>,
): Promise<Rewritten[]> {
  if (makeTargets.length === 0) return [];
  const makefiles = MAKEFILES.map((name) => posix.join(cwd, name));
  const path = makefiles.find((file) => existed(file, comparison));
  if (!path) return [];
  const [old, current] = [await before(path, comparison), now(path, comparison)];
  const rules = rulesBehind(makeTargets, old);
  const recipes = [...rules.values()].map(({ recipe }) => recipe).join("\n");
  const inner = { ...invokedBy(recipes.replaceAll(/^\t[@+-]*/gm, "")), makeTargets: [] };
  // Make would read these in its place.
  const standIns = makefiles.slice(0, makefiles.indexOf(path)).filter((file) => isAdded(file, comparison));
  const rewritten = [...(await rewrittenAmong(inner)), ...standIns.map(wholeFile)];
  if (settingsOf(recipes, old) !== settingsOf(recipes, current)) return [...rewritten, wholeFile(path)];

  const currentRules = rulesOf(current);
  for (const [target, { needs, recipe }] of rules) {
    const changed = currentRules.get(target);
    if (changed?.recipe === recipe && needs.every((step) => changed.needs.includes(step))) continue;
    rewritten.push({
      path,
      label: `the ${target} target in ${path}`,
      isNamedIn: (description) =>
        asksToChange(description, [`${target} target`], [`make ${target}`, ...MAKEFILES]),
      revert: (text) => `${text}\n${target}: ${needs.join(" ")}\n${recipe}`,
    });
  }
  return rewritten;
}
