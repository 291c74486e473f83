// A server runs outside the sandbox, so it must neither run code that has not landed nor write to the
// user's checkout. Hence its program and other files are the checkout's, and folders are the workspace's.
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { isWithin } from "../shell/paths.ts";
import { escapeRegExp } from "../shell/regexp.ts";
import type { Definition, Program, Service } from "./definitions.ts";
import { expand, definitionError, hideSecrets, requireNoProviderKey } from "./variables.ts";

/** The roots of the user's checkout and of the copy that a role works in. For the Planner they are the same. */
export interface Roots {
  checkout: string;
  workspace: string;
}

export interface ProgramLaunch {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Only when the definition asks for one. */
  cwd: string | undefined;
  /** Where the project's own packages are installed. */
  packages: string | undefined;
}

export interface ServiceLaunch {
  url: URL;
  headers: Record<string, string>;
}

export type Launch = ProgramLaunch | ServiceLaunch;

/** These lists of folders say where code is loaded from. */
const SEARCH_PATH = /^(PYTHON|NODE_|CLASS)?PATH$/i;
/** The first operand of these is the program, which may be a folder: `node .`, `uv --directory server run`. */
const RUNNER = /^(node|npx|npm|pnpm|yarn|bunx?|deno|tsx|python[\d.]*|uvx?|poetry|go|dotnet)$/i;
const BEFORE_OPERAND = /^(-.*|run|exec|dlx)$/;

export function launchOf(definition: Definition, roots: Roots): Launch {
  const { entry, fileEnv } = definition;
  hideSecrets({ ...fileEnv, ...("url" in entry ? entry.headers : entry.env) });
  return "url" in entry ? serviceLaunch(entry, definition) : programLaunch(entry, definition, roots);
}

function serviceLaunch(entry: Service, definition: Definition): ServiceLaunch {
  const url = URL.parse(expand(entry.url, definition));
  if (!url || !/^https?:$/.test(url.protocol))
    throw definitionError(definition, "needs a url that begins with http:// or https://.");
  return { url, headers: mapValues(entry.headers, (value) => expand(value, definition)) };
}

function programLaunch(entry: Program, definition: Definition, roots: Roots): ProgramLaunch {
  const { folder, fileEnv } = definition;
  if (entry.envFile && !fileEnv)
    throw definitionError(definition, `needs ${entry.envFile}, which is not there. Create it.`);
  const cwd = entry.cwd && resolve(folder, expand(entry.cwd, definition));
  if (cwd && !existsSync(cwd))
    throw definitionError(definition, `starts in ${cwd}, which is not there. Mend its cwd.`);
  const absolute = (text: string): string => madeAbsolute(text, cwd || folder);
  const command = expand(entry.command, definition);
  const args = entry.args.map((arg) => absolute(expand(arg, definition)));
  const programAt = RUNNER.test(parse(command).name)
    ? args.findIndex((arg) => !BEFORE_OPERAND.test(arg))
    : -1;
  const env = {
    ...mapValues(fileEnv ?? {}, (value) => requireNoProviderKey(value, definition)),
    ...mapValues(entry.env, (value) => expand(value, definition)),
  };
  return {
    command: /[\\/]/.test(command) ? resolve(cwd || folder, command) : command,
    args: args.map((arg, at) => (at <= programAt ? arg : pointedAtWorkspace(arg, roots))),
    env: mapValues(env, (value, name) =>
      SEARCH_PATH.test(name) ? absolute(value) : pointedAtWorkspace(absolute(value), roots),
    ),
    cwd,
    packages: [folder, roots.checkout].map((each) => resolve(each, "node_modules")).find(existsSync),
  };
}

/** Makes a relative path absolute, also after `--option=`. A bare word is a path only if it is a file's name. */
function madeAbsolute(text: string, base: string): string {
  const [, option = "", value = ""] = /^(--?[\w-]+=)?(.*)$/s.exec(text) ?? [];
  const path = resolve(base, value);
  const isPath = /^\.\.?([\\/]|$)/.test(value) || (/^\w.*[\\/.]/.test(value) && existsSync(path));
  return isPath ? option + path : text;
}

/** Points each path into the checkout at the workspace instead, unless it names a file that is there. */
function pointedAtWorkspace(text: string, { checkout, workspace }: Roots): string {
  const mention = new RegExp(`${escapeRegExp(checkout)}(?=$|[\\\\/\\s:,;"'])`, "g");
  return text.replaceAll(mention, (_mention, at: number) => {
    const rest = text.slice(at + checkout.length);
    const tails = [/^[\\/]/.test(rest) ? rest : "", rest.replace(/[\s:,;"'].*/s, "")];
    if (workspace === checkout || tails.some((tail) => isFile(checkout + tail))) return checkout;
    for (const tail of tails) requireInside(workspace, resolve(workspace + tail));
    return workspace;
  });
}

/** A model can put a link where a folder was. */
function requireInside(workspace: string, path: string): void {
  if (!existsSync(path)) return requireInside(workspace, dirname(path));
  if (isWithin(realpathSync(path), realpathSync(workspace))) return;
  throw new Error(`${path} leads out of the workspace.`);
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function mapValues(
  values: Record<string, string>,
  change: (value: string, name: string) => string,
): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value, name)]));
}
