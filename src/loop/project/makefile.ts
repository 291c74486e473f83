export interface Rule {
  needs: string[];
  recipe: string;
}

/** In the order in which make looks for them. */
export const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

const RULE = /^([\w$][^:=#\n]*):(?!:?=)(.*)\r?\n?((?:\t.*\r?\n?)*)/gm;
const NAMED_STEP = /^\w[\w-]*$/;

/** By target, the default one first. */
export function rulesOf(makefile = ""): Map<string, Rule> {
  const words = (text: string): string[] => text.trim().split(/\s+/);
  return new Map(
    [...makefile.matchAll(RULE)].flatMap(([, targets = "", needs = "", recipe = ""]) =>
      words(targets).map((target) => [target, { needs: words(needs), recipe }] as const),
    ),
  );
}

/** The rules of these targets, and of the named steps that they need. `""` is the default target. */
export function rulesBehind(targets: readonly string[], makefile = ""): Map<string, Rule> {
  const rules = rulesOf(makefile);
  const first = [...rules.keys()].find((name) => NAMED_STEP.test(name)) ?? "";
  const names = new Set(targets.map((target) => target || first));
  const reached = new Map<string, Rule>();
  for (const name of names) {
    const rule = rules.get(name);
    if (!rule) continue;
    const needs = rule.needs.filter((each) => NAMED_STEP.test(each) && rules.has(each));
    reached.set(name, { ...rule, needs });
    for (const each of needs) names.add(each);
  }
  return reached;
}

/** The lines that decide what these recipes run, and whether their failure counts. */
export function settingsOf(recipes: string, makefile = ""): string {
  const programs = [...recipes.matchAll(/^\t[@+-]*\$[({](\w+)/gm)].map(([, name]) => name);
  const names = ["\\.IGNORE", "\\.SHELLFLAGS", "\\.DEFAULT_GOAL", "SHELL", "MAKEFLAGS", ...programs];
  const lines = new RegExp(`^(?:override |export )?(?:${names.join("|")}) *[:?+]*[:=].*`, "gm");
  return makefile.match(lines)?.join("\n") ?? "";
}
