import { withoutSecrets } from "./secrets.ts";

/** What our own parent set for itself. None of it is meant for a command in a workspace. */
const notInherited = [
  // The editor's plumbing.
  /^(ELECTRON_|VSCODE_)/i,
  // These point git at another repository, or carry its credentials.
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|SHALLOW_FILE|GRAFT_FILE|QUARANTINE_PATH)$/i,
  /^GIT_CONFIG(_PARAMETERS|_COUNT|_KEY_\d+|_VALUE_\d+)?$/i,
  /ASKPASS/i,
  // `npm run`, `npx` and their kin describe the project that started us.
  /^npm_(package_|lifecycle_|command$|execpath$|node_execpath$)/i,
  /^npm_config_(local_prefix|workspaces?|call|package|argv|user_agent)$/i,
  /^(INIT_CWD|PROJECT_CWD|BERRY_BIN_FOLDER|PNPM_SCRIPT_SRC_DIR|PNPM_PACKAGE_NAME)$/i,
  // With these, a test runner reports to its parent and exits 0 whatever happens.
  /^(NODE_TEST_CONTEXT|NODE_CHANNEL_\w+|NODE_UNIQUE_ID|(JEST|MOCHA|VITEST)_WORKER_ID)$/i,
  // These change what bash makes of a command that was approved as written.
  /^(BASH_ENV|BASH_FUNC_.*|SHELLOPTS|BASHOPTS|CDPATH|OLDPWD|PWD)$/,
];

/** Nobody is there to type a password or close an editor. */
const unattended = { GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true" };

/** The environment that a command gets: ours, cleaned, with these variables added. */
export function commandEnvironment(added: Record<string, string> = {}): Record<string, string> {
  const inherited = Object.entries(process.env).flatMap(([name, value]): [string, string][] =>
    value === undefined || notInherited.some((pattern) => pattern.test(name)) ? [] : [[name, value]],
  );
  return Object.fromEntries(withoutSecrets([...inherited, ...Object.entries({ ...unattended, ...added })]));
}
