export interface Rule {
  needs: string[];
  recipe: string;
}

export function rulesOf(makefile = ""): Map<string, Rule> {
  const rules = [...makefile.matchAll(/^(\w[\w-]*) *:(?!=)(.*)\r?\n?((?:\t.*\r?\n?)*)/gm)];
  return new Map(
    rules.map(([, name = "", needs = "", recipe = ""]) => [
      name,
      { needs: needs.trim().split(/\s+/), recipe },
    ]),
  );
}

/** The rules of these targets, and of the named steps that they need. `""` is the default target. */
export function rulesBehind(targets: readonly string[], makefile = ""): Map<string, Rule> {
  const rules = rulesOf(makefile);
  const [first = ""] = rules.keys();
  const names = new Set(targets.map((target) => target || first));
  const reached = new Map<string, Rule>();
  for (const name of names) {
    const rule = rules.get(name);
    if (!rule) continue;
    const needs = rule.needs.filter((each) => rules.has(each));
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
