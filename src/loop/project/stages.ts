import { join } from "node:path";
import { textIfAny } from "../../shell/files.ts";
import { chainStages, simpleCommands } from "../../shell/syntax.ts";
import { parsePackage } from "./manifest.ts";
import { isWritten, scriptCalledBy, withHooks } from "./toolchains/node-scripts.ts";

const MAX_NESTING = 3;
const FOLDER_OPTION = /^(--prefix|--cwd|--dir|-C)(=|$)/;

/** The stages of `a && b`. What only prepares the shell, such as a `cd`, goes with each stage after it. */
export function chainOf(command: string): string[] {
  const [prelude = ""] = /^((cd|export|source|\.) [^&|;\n]+&& *)+/.exec(command) ?? [];
  return chainStages(command.slice(prelude.length)).map((stage) => prelude + stage);
}

/** The stages of `lint && unit && types`, also where it stands in a package.json script. */
export function stagesOf(command: string, cwd: string, depth = 0): string[] {
  const stages = chainOf(command);
  if (stages.length > 1) return stages.flatMap((stage) => stagesOf(stage, cwd, depth));
  const name = depth < MAX_NESTING && scriptCalledBy(command);
  const script = name && withHooks(name, parsePackage(textIfAny(join(cwd, "package.json")))?.scripts ?? {});
  const inner = script && isWritten(script) ? stagesOf(script, cwd, depth + 1) : [];
  return inner.length > 1 ? inner : stages;
}

/** A single command and the folder that it works in: `cd web && npm ci` and `npm --prefix web ci` are alike. */
export function commandAndFolder(line: string): { folder: string; command: string } | undefined {
  const commands = simpleCommands(line);
  const [, folder = "."] = (commands[0]?.[0] === "cd" && commands.shift()) || [];
  const [words, ...more] = commands;
  if (!words || more.length > 0) return undefined;
  const at = words.findIndex((word) => FOLDER_OPTION.test(word));
  const option = at === -1 ? [] : words.splice(at, words[at]?.includes("=") ? 1 : 2);
  return { folder: join(folder, option.join("=").replace(FOLDER_OPTION, "")), command: words.join(" ") };
}
