import { existsSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { quote } from "../../shell/quote.ts";
import { parsePackage, textIfAny } from "./manifest.ts";

/** How a project is installed and checked, as far as its own files tell. */
export interface Inferred {
  setup: string[];
  checks: string[];
}

/** A project's folder, which may be a package below its repository's root. */
export interface Place {
  root: string;
  cwd: string;
}

const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"];
const NODE_LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
  "npm-shrinkwrap.json": "npm",
};

/** The files whose change means that Setup must run again. */
export const DEPENDENCY_FILES = [
  ...Object.keys(NODE_LOCKFILES),
  ...PYTHON_MANIFESTS,
  ..."requirements-dev.txt uv.lock poetry.lock Cargo.lock go.sum Gemfile.lock composer.lock".split(" "),
];

/** Undefined for a new project, which has no manifest yet. */
export function infer(place: Place): Inferred | undefined {
  const found = [node, python, cargo, go, jvm].flatMap((toolchain) => toolchain(place) ?? []);
  const viaMake = make(place);
  if (found.length === 0) return viaMake ?? (hasOtherManifest(place) ? { setup: [], checks: [] } : undefined);
  const checks = found.flatMap((each) => each.checks);
  return {
    setup: found.flatMap((each) => each.setup),
    checks: checks.length > 0 ? checks : (viaMake?.checks ?? []),
  };
}

export function installsNodeModules(command: string): boolean {
  return /^(cd .* && )?(npm|pnpm|yarn|bun) (ci|install)\b/.test(command);
}

/** The folder itself, then each above it up to the root. */
export function foldersUp({ root, cwd }: Place): string[] {
  return cwd.length <= root.length ? [cwd] : [cwd, ...foldersUp({ root, cwd: dirname(cwd) })];
}

function node(place: Place): Inferred | undefined {
  if (!has(place.cwd, "package.json")) return undefined;
  const manifest = parsePackage(textIfAny(join(place.cwd, "package.json")));
  const lock = foldersUp(place)
    .flatMap((folder) => Object.entries(NODE_LOCKFILES).map(([file, tool]) => ({ folder, file, tool })))
    .find(({ folder, file }) => has(folder, file));
  const tool = /^(npm|pnpm|yarn|bun)@/.exec(manifest?.packageManager ?? "")?.[1] ?? lock?.tool ?? "npm";

  const { scripts = {}, workspaces, dependencies, devDependencies } = manifest ?? {};
  const needsInstall = Boolean(workspaces) || Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  const locked = tool === "npm" ? "npm ci --no-audit --no-fund" : `${tool} install --frozen-lockfile`;
  const unlocked = tool === "npm" ? "npm install --no-audit --no-fund --no-package-lock" : `${tool} install`;
  const up = lock && lock.folder !== place.cwd ? `cd ${quote(relative(place.cwd, lock.folder))} && ` : "";
  const setup =
    needsInstall || has(place.cwd, "pnpm-workspace.yaml") ? [up + (lock ? locked : unlocked)] : [];

  const test = scripts["test"]?.includes("no test specified") ? "" : (scripts["test"] ?? "");
  const others = ["lint", "typecheck", "build"].filter(
    (name) => scripts[name] && !new RegExp(`\\b${name}\\b`).test(`${scripts["pretest"]} ${test}`),
  );
  const checks = others.map((name) => `${tool} run ${name}`);
  if (test) checks.push(tool === "bun" ? "bun run test" : `${tool} test`);
  else if (workspaces && tool === "npm") checks.push("npm test --workspaces --if-present");
  else if (has(place.cwd, "pnpm-workspace.yaml")) checks.push("pnpm --recursive --if-present test");
  return { setup, checks };
}

/** Each workspace builds an environment of its own: a copied one would import the checkout's code. */
function python({ cwd }: Place): Inferred | undefined {
  if (!PYTHON_MANIFESTS.some((name) => has(cwd, name))) return undefined;
  const requirements = ["requirements.txt", "requirements-dev.txt"].filter((name) => has(cwd, name));
  const declared = [...PYTHON_MANIFESTS, ...requirements]
    .map((name) => textIfAny(join(cwd, name)))
    .join("\n");
  const testFolder = ["tests", "test"].find((name) => has(cwd, name));
  const pytest = /pytest/.test(declared) || has(cwd, "pytest.ini") || has(cwd, "conftest.py");
  const unittest = `python -m unittest discover${testFolder && !has(join(cwd, testFolder), "__init__.py") ? ` -s ${testFolder}` : ""}`;
  const hasTests = testFolder ?? readdirSync(cwd).some((name) => /^test_.*\.py$/.test(name));
  const checks = hasTests || pytest ? [pytest ? "python -m pytest" : unittest] : [];

  if (has(cwd, "uv.lock")) return { setup: ["uv sync --locked"], checks };
  if (has(cwd, "poetry.lock") || declared.includes("[tool.poetry")) {
    return { setup: ["POETRY_VIRTUALENVS_IN_PROJECT=true poetry install"], checks };
  }
  const installable = has(cwd, "setup.py") || /^\[(project|build-system)\]/m.test(declared);
  const extra = /^\[project\.optional-dependencies\][^]*?^(dev|test|tests) *=/m.exec(declared)?.[1];
  const packages = [
    ...requirements.map((name) => `-r ${name}`),
    ...(installable ? [extra ? `-e '.[${extra}]'` : "-e ."] : []),
    ...(pytest ? ["pytest"] : []),
  ];
  const venv = `${process.platform === "win32" ? "python" : "python3"} -m venv .venv && echo '*' > .venv/.gitignore`;
  return {
    setup: [venv, ...(packages.length > 0 ? [`python -m pip install -q ${packages.join(" ")}`] : [])],
    checks,
  };
}

function cargo({ cwd }: Place): Inferred | undefined {
  const manifest = textIfAny(join(cwd, "Cargo.toml"));
  if (manifest === undefined) return undefined;
  return { setup: [], checks: [/^\[workspace\]/m.test(manifest) ? "cargo test --workspace" : "cargo test"] };
}

function go({ cwd }: Place): Inferred | undefined {
  return has(cwd, "go.mod") ? { setup: [], checks: ["go test ./..."] } : undefined;
}

function jvm({ cwd }: Place): Inferred | undefined {
  if (has(cwd, "gradlew")) return { setup: [], checks: ["./gradlew test --no-daemon"] };
  return has(cwd, "pom.xml")
    ? { setup: [], checks: [`${has(cwd, "mvnw") ? "./mvnw" : "mvn"} -q test`] }
    : undefined;
}

function make({ cwd }: Place): Inferred | undefined {
  const makefile = textIfAny(join(cwd, "Makefile"));
  if (makefile === undefined) return undefined;
  const target = ["test", "check"].find((name) => new RegExp(`^${name} *:(?!=)`, "m").test(makefile));
  return { setup: [], checks: [target ? `make ${target}` : "make"] };
}

function hasOtherManifest({ cwd }: Place): boolean {
  const manifest =
    /^(Gemfile|composer\.json|CMakeLists\.txt|deno\.jsonc?|mix\.exs|build\.gradle.*|.*\.(sln|csproj))$/;
  return existsSync(cwd) && readdirSync(cwd).some((name) => manifest.test(name));
}

function has(folder: string, name: string): boolean {
  return existsSync(join(folder, name));
}
