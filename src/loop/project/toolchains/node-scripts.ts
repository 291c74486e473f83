import picomatch from "picomatch";
import { invokedBy } from "../../gates/scripts.ts";
import type { Package } from "../manifest.ts";

const MAX_NESTING = 4;
const CALL = /\b(?:npm|pnpm|yarn|bun)(?: run)? ([\w:.-]+)(?= *(?:$|[&|;]))/g;
/** What never ends, whatever flags are taken from it. */
const ENDLESS = /\b(nodemon|onchange|chokidar|cypress open|tsx watch)\b/;

/** How a command that watches or rewrites files becomes one that only reports. */
const TAMINGS: [RegExp, string][] = [
  [/ --watch(All)?(=true)?(?= |$)/g, ""],
  [/(?<=\b(?:tsc|mocha|ava|vitest|rollup)\b[^&|;]{0,200}) -w(?= |$)/g, ""],
  [/\bng test\b(?! --watch=false| --no-watch)/g, "$& --watch=false"],
  [/\bkarma start\b(?!.{0,200}--single-run)/g, "$& --single-run"],
  [/\bvitest (watch|dev|--ui)\b/g, "vitest run"],
  [/(?<=\b(?:prettier|oxfmt)\b[^&|;]{0,200}) (--write|-w)(?= |$)/g, " --check"],
  [/(?<=\b(?:jest|vitest)\b[^&|;]{0,200}) (-u|--update(Snapshot)?)(?= |$)/g, ""],
  [/(?<=\bbiome\b[^&|;]{0,200}) --(write|apply|apply-unsafe|unsafe)(?= |$)/g, ""],
  [/ --fix(?= |$)/g, ""],
];

/** The command that runs a script once and changes no source, if there is one. */
export function checkFor(name: string, { scripts }: Package, tool: string): string | undefined {
  if (!isWritten(scripts[name])) return undefined;
  const variants = ["ci", "check", "run", "once"].map((variant) => `${name}:${variant}`);
  const ready = [name, ...variants].find((each) => scripts[each] && isTame(expandedScript(each, scripts)));
  if (ready) return callOf(ready, tool);
  const command = tamed(expandedScript(name, scripts));
  return command && isTame(command) ? command : undefined;
}

export function callOf(name: string, tool: string): string {
  return name === "test" && tool !== "bun" ? `${tool} test` : `${tool} run ${name}`;
}

/** The script that a command runs, if that is all that it does. */
export function scriptCalledBy(command: string): string | undefined {
  const [call] = command.matchAll(CALL);
  return call?.[0] === command ? call[1] : undefined;
}

/** The scripts that these words name, and those that they call in turn. */
export function calledScripts(words: readonly string[], scripts: Package["scripts"]): string[] {
  const written = Object.keys(scripts).filter((name) => isWritten(scripts[name]));
  const matching = (word: string): string[] =>
    written.filter((name) => name === word || (word.includes("*") && picomatch.isMatch(name, word)));
  const called = new Set(words.flatMap(matching));
  for (const name of called)
    for (const next of invokedBy(withHooks(name, scripts)).packageScripts.flatMap(matching)) called.add(next);
  return [...called];
}

/** `npm init` leaves a `test` script that only fails. */
export function isWritten(script: string | undefined): boolean {
  return script !== undefined && !script.includes("no test specified");
}

/** A script's text, with that of each script that it calls in the call's place. */
export function expandedScript(name: string, scripts: Package["scripts"], depth = 0): string {
  return withHooks(name, scripts).replaceAll(CALL, (call, called: string) =>
    scripts[called] && depth < MAX_NESTING ? expandedScript(called, scripts, depth + 1) : call,
  );
}

/** The scripts that run when this one is asked for, in order. */
export function hooksAround(name: string): string[] {
  return [`pre${name}`, name, `post${name}`];
}

export function withHooks(name: string, scripts: Package["scripts"]): string {
  if (!scripts[name]) return "";
  return hooksAround(name)
    .flatMap((each) => scripts[each] || [])
    .join(" && ");
}

function isTame(command: string): boolean {
  return tamed(command) === command && !ENDLESS.test(command);
}

function tamed(command: string): string {
  return TAMINGS.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), command);
}
