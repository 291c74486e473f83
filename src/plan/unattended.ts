import { forEachChild, type SyntaxNode } from "unbash";
import { LIMITS } from "./limits.ts";

const LAUNCHER =
  /^(?:(?:sudo|env|nohup|exec|cross-env|npx|bunx|pnpx|uvx|(?:uv|poetry|pipenv|pdm) run|(?:bundle|pnpm|npm|yarn) exec|python3? -m)(?: -\S+)* |\w+=\S* )+/;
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

/** Why a command cannot run with nobody there. */
export type Obstacle = "never ends" | "needs a person" | "needs a server";

export function obstacleIn(node: SyntaxNode): Obstacle | undefined {
  const lines = foregroundCommandsOf(node);
  if (lines.some(neverEnds)) return "never ends";
  if (lines.some((line) => FOR_A_PERSON.test(line))) return "needs a person";
  const mayHaveServer = startsBackgroundJob(node) || lines.some(startsService);
  return !mayHaveServer && lines.some((line) => LOCAL_REQUEST.test(line)) ? "needs a server" : undefined;
}

function startsBackgroundJob(node: SyntaxNode): boolean {
  let starts = node.type === "Statement" && node.background === true;
  if (node.type !== "Command") forEachChild(node, (child) => void (starts ||= startsBackgroundJob(child)));
  return starts;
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

/** Each simple command as its program and first arguments, with launchers such as `npx` left off. */
function foregroundCommandsOf(node: SyntaxNode, found: string[] = [], depth = 0): string[] {
  if (depth > LIMITS.nesting || (node.type === "Statement" && node.background)) return found;
  if (node.type === "Command" && node.name) {
    const words = node.suffix.flatMap((word) =>
      word.type === "Word" ? [word.value.replaceAll(/\s/g, "_")] : [],
    );
    found.push([node.name.value.split("/").at(-1), ...words].join(" ").slice(0, 300).replace(LAUNCHER, ""));
  }
  forEachChild(node, (child) => void foregroundCommandsOf(child, found, depth + 1));
  return found;
}
