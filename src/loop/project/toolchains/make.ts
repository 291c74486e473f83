import { MAKEFILES, rulesOf } from "../makefile.ts";
import { has, type Inferred, type Place, textIn } from "./place.ts";

/** A first target that does something other than build. */
const ERRAND = /^(help|run|serve|start|dev|watch|up|deploy|release|publish|install|setup|clean|fmt|format)\b/;

export function make({ cwd }: Place): Inferred | undefined {
  const file = MAKEFILES.find((name) => has(cwd, name));
  if (!file) return undefined;
  const targets = [...rulesOf(textIn(cwd, file)).keys()];
  const target = ["test", "tests", "check", "all", "build"].find((name) => targets.includes(name));
  if (target) return { setup: [], checks: [`make ${target}`] };
  return { setup: [], checks: ERRAND.test(targets[0] ?? "") ? [] : ["make"] };
}
