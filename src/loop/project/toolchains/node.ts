import { relative, sep } from "node:path";
import { quote } from "../../../shell/quote.ts";
import { dependenciesOf, type NodePackage, type NodeProject, nodeProject } from "./node-project.ts";
import { calledScripts, callOf, checkFor, expandedScript } from "./node-scripts.ts";
import { has, type Inferred, type ProjectFolder } from "./project-folder.ts";

const BUILD_OUTPUT = /(^|["\s/])(dist|build|lib|out)\//;

export function node(where: ProjectFolder): Inferred | undefined {
  const project = nodeProject(where);
  if (!project) return undefined;
  const needsInstall = project.members.length > 0 || dependenciesOf(project.own).length > 0;
  return { setup: needsInstall ? [installCommand(project)] : [], checks: checksOf(project) };
}

export function installCommand(project: NodeProject): string {
  const { tool, lockfile, top } = project;
  const frozen = has(top.folder, ".yarnrc.yml") ? "--immutable" : "--frozen-lockfile";
  // Under CI=1 pnpm asks for a lockfile unless it is told not to.
  const unlocked = tool === "pnpm" ? "pnpm install --no-frozen-lockfile" : `${tool} install`;
  const npm = `npm ${lockfile ? "ci" : "install --no-package-lock"} --no-audit --no-fund`;
  const other = lockfile ? `${tool} install ${frozen}` : unlocked;
  // A workspace's git settings are read-only in the sandbox, and its hooks are in place already.
  const setsUpGit = ["postinstall", "prepare"].some((name) =>
    top.manifest.scripts[name]?.includes("git config"),
  );
  const prefix = setsUpGit ? 'GIT_CONFIG="$(mktemp)" ' : "";
  return inPackage(top, project.own.folder, prefix + (tool === "npm" ? npm : other));
}

/** The project's own part in an install, such as generating code, which a copy of `node_modules` does not bring. */
export function installScripts(project: NodeProject, cwd = project.own.folder): string[] {
  return [...project.members, project.top].flatMap((each) =>
    ["postinstall", "prepare"]
      .filter((name) => /^(?!.*(husky|hook|patch-package))./.test(each.manifest.scripts[name] ?? ""))
      .map((name) => inPackage(each, cwd, callOf(name, project.tool))),
  );
}

function checksOf(project: NodeProject): string[] {
  const { manifest } = project.own;
  const tested = calledScripts(["test"], manifest.scripts);
  const unlessTested = (name: string | undefined): string[] =>
    name && !tested.includes(name) ? commandsFor(name, project) : [];
  const typecheck = ["typecheck", "type-check", "check-types"].find((name) => manifest.scripts[name]);
  const [lint, build] = [unlessTested("lint"), unlessTested("build")];
  const rest = [...unlessTested(typecheck ?? "typecheck"), ...commandsFor("test", project)];
  // Ignored files are swept between checks, so one that reads a build must make it.
  const first = [...siblingsBuild(project), ...(readsItsBuild(project) ? build : [])];
  if (first.length === 0) return [...lint, ...build, ...rest];
  return [...lint, [...new Set([...first, ...build, ...rest])].join(" && ")];
}

/** The package's own script, or else, at the top of a monorepo, those of its members. */
function commandsFor(name: string, project: NodeProject): string[] {
  const { own, top, members, tool } = project;
  const command = checkFor(name, own.manifest, tool);
  if (command || own.folder !== top.folder) return command ? [command] : [];

  const scripted = members.filter(({ manifest }) => manifest.scripts[name]);
  const arePlain = scripted.every(({ manifest }) => checkFor(name, manifest, tool) === callOf(name, tool));
  if (scripted.length > 0 && arePlain && tool === "pnpm") return [`pnpm --recursive run ${name}`];
  return inBuildOrder(scripted).flatMap((member) => {
    const inMember = checkFor(name, member.manifest, tool);
    return inMember ? [inPackage(member, own.folder, inMember)] : [];
  });
}

function readsItsBuild({ own, top, members }: NodeProject): boolean {
  const { main, bin, exports, scripts } = own.manifest;
  const mentions = JSON.stringify([main, bin, exports, expandedScript("test", scripts)]);
  return (own.folder === top.folder && members.length > 0) || BUILD_OUTPUT.test(mentions);
}

/** For a member of a monorepo: builds the members that it depends on. */
function siblingsBuild(project: NodeProject): string[] {
  const { own, top, members, tool } = project;
  if (own.folder === top.folder) return [];
  return inBuildOrder([own], members).flatMap((member) => {
    const build = member.folder !== own.folder && checkFor("build", member.manifest, tool);
    return build ? [inPackage(member, own.folder, build)] : [];
  });
}

/** These packages, each after those of `among` that it depends on. */
function inBuildOrder(packages: NodePackage[], among = packages): NodePackage[] {
  const byName = new Map(among.map((each) => [each.manifest["name"], each]));
  const seen = new Set<string>();
  const visit = (each: NodePackage | undefined): NodePackage[] => {
    if (!each || seen.has(each.folder)) return [];
    seen.add(each.folder);
    return [...dependenciesOf(each).flatMap((name) => visit(byName.get(name))), each];
  };
  return packages.flatMap(visit);
}

function inPackage({ folder }: NodePackage, cwd: string, command: string): string {
  const path = relative(cwd, folder).replaceAll(sep, "/");
  return path ? `(cd ${quote(path.replace(/^-/, "./-"))} && ${command})` : command;
}
