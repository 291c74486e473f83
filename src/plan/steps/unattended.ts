import { forEachChild, parse, type SyntaxNode } from "unbash";
import { LIMITS } from "../limits.ts";
import { doesHarm } from "./harm.ts";

const LAUNCHER =
  /^(?:(?:env|time|xargs|nohup|exec|cross-env|npx|bunx|pnpx|uvx|(?:uv|poetry|pipenv|pdm) run|(?:bundle|pnpm|npm|yarn) exec|python3? -m)(?: -\S+)* |\w+=\S* )+/;
const PACKAGE_SCRIPT =
  /^(?:npm|pnpm|yarn|bun|deno|make|just|turbo|nx|task)(?: (?:--filter|--prefix|--cwd|--dir|-[CFw]|workspace) \S+| -\S+| run(?:-script)?| task)* (\S+)/;
const ENDLESS_SCRIPT =
  /^(?:dev|start|serve|server|preview|storybook|watch)(?::(?!build|test|check|lint)\S+)?$|[:-]watch$|^test:ui$/;
const ENDLESS = [
  /^(?:nodemon|watch|watchexec|live-server|http-server|serve|uvicorn|gunicorn|http\.server|webpack-dev-server|ptw|air)(?: (?!.*--(?:help|version))|$)/,
  /^(?:next|nuxt|nuxi|astro|remix|ng|nest|vite|vitest|webpack|wrangler|netlify|vercel|expo|tauri|tsx|cargo|dotnet|hugo|jekyll|mkdocs|rails|fastapi|storybook|react-scripts) (?:dev|start|serve|server|s|preview|watch)(?: |$)/,
  /^vite(?: --(?:port|host|open).*)?$|^(?:flask|streamlit|flutter) run|^php (?:-S|artisan serve)|^tail -[fF]|^tsc(?: \S+)* -w(?: |$)/,
  / (?:runserver|bootRun|spring-boot:run|phx\.server|--watch(?:All)?(?:=true)?)(?: |$)/,
  /^docker[ -]compose(?: \S+)* up(?!.* (?:-d|--detach|--wait|--abort-on-container-exit|--exit-code-from))|^(?:docker|kubectl) .*logs.* -f/,
];
const FOR_A_PERSON =
  /^(?:open|xdg-open|start|code|vim?|nano|firefox|chrome|google-chrome)(?: |$)|^cypress open|^playwright .*(?:--ui|--debug|show-report)/;
const LOCAL_REQUEST = /^(?:curl|wget|https?|xh) .*(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]| :\d)/;
/** A site that is already deployed does not have the change. A download to a file is no such request. */
const REMOTE_REQUEST = /^(?:curl|https?|xh)(?!.* (?:-[a-zA-Z]*[oO]|--output) (?!\/dev\/null)) .*https?:\/\//;
const SCRIPT_FILE = /^(?:(?:(?:ba|z)?sh|node|tsx|python3?) (?:\S*\/)?)?([\w.-]+\.\w+)(?: |$)/;
const TIME_LIMIT = /^timeout(?: -\S+| \d\S*)+ /;

/** Why a command cannot run with nobody there. */
export type Obstacle =
  | "never ends"
  | "needs a person"
  | "needs a server"
  | "changes things outside the workspace";

export function obstacleIn(node: SyntaxNode): Obstacle | undefined {
  return obstacleAmong(commandsOf(node));
}

/** For a command that is only words, with no shell syntax. */
export function obstacleInWords(line: string): Obstacle | undefined {
  return obstacleAmong([{ line: lineOf(line.split(/ +/)), inBackground: false }]);
}

function obstacleAmong(commands: SimpleCommand[]): Obstacle | undefined {
  if (commands.some(({ line }) => isHarmful(line))) return "changes things outside the workspace";
  const lines = commands.filter(({ inBackground }) => !inBackground).map(({ line }) => line);
  if (lines.some(neverEnds)) return "never ends";
  if (lines.some((line) => FOR_A_PERSON.test(line))) return "needs a person";
  if (lines.some((line) => REMOTE_REQUEST.test(line) && !LOCAL_REQUEST.test(line))) return "needs a server";
  const mayHaveServer = lines.length < commands.length || lines.some(startsService);
  return !mayHaveServer && lines.some((line) => LOCAL_REQUEST.test(line)) ? "needs a server" : undefined;
}

function isHarmful(command: string): boolean {
  const line = command.replace(TIME_LIMIT, "").replace(LAUNCHER, "");
  return doesHarm(line, (PACKAGE_SCRIPT.exec(line) ?? SCRIPT_FILE.exec(line))?.[1] ?? "");
}

function startsService(line: string): boolean {
  return /^docker.* (?:-d|--detach|--wait)(?: |$)/.test(line);
}

function neverEnds(line: string): boolean {
  if (/ --(?:help|version)(?: |$)/.test(line)) return false;
  return (
    ENDLESS_SCRIPT.test(PACKAGE_SCRIPT.exec(line)?.[1] ?? "") || ENDLESS.some((pattern) => pattern.test(line))
  );
}

interface SimpleCommand {
  /** Its program and first arguments, with launchers such as `npx` left off. */
  line: string;
  inBackground: boolean;
}

function commandsOf(root: SyntaxNode): SimpleCommand[] {
  const found: SimpleCommand[] = [];
  function visit(node: SyntaxNode, inBackground: boolean, depth: number): void {
    if (depth > LIMITS.nesting) return;
    if (node.type === "Command" && node.name) {
      const words = node.suffix.flatMap((word) => (word.type === "Word" ? [word.value] : []));
      const line = lineOf([node.name.value, ...words]);
      found.push({ line, inBackground });
      if (/^(?:ba|z)?sh -\w*c /.test(line))
        visit(parse(words[1]?.slice(0, 300) ?? ""), inBackground, depth + 1);
    }
    const detaches = node.type === "Statement" && node.background === true;
    forEachChild(node, (child) => visit(child, inBackground || detaches, depth + 1));
  }
  visit(root, false, 0);
  return found;
}

function lineOf([program = "", ...words]: string[]): string {
  const spelled = [program.split("/").at(-1), ...words.map((word) => word.replaceAll(/\s/g, "_"))];
  return spelled.join(" ").slice(0, 300).replace(LAUNCHER, "");
}
