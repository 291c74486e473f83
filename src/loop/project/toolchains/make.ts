import { MAKEFILES, rulesOf } from "../makefile.ts";
import { has, type Inferred, type ProjectFolder, textIn } from "./project-folder.ts";

/** A first target that does something other than build. */
const NOT_A_BUILD =
  /^(help|run|serve|start|dev|watch|up|deploy|release|publish|install|setup|clean|fmt|format)\b/;

export function make({ cwd }: ProjectFolder): Inferred | undefined {
  const file = MAKEFILES.find((name) => has(cwd, name));
  if (!file) return undefined;
  const targets = [...rulesOf(textIn(cwd, file)).keys()];
  const target = ["test", "tests", "check", "all", "build"].find((name) => targets.includes(name));
  if (target) return { setup: [], checks: [`make ${target}`] };
  return { setup: [], checks: NOT_A_BUILD.test(targets[0] ?? "") ? [] : ["make"] };
}
