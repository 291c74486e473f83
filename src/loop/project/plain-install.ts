import { simpleCommands } from "../../shell/syntax.ts";

const PREPARES_SHELL = /^(cd|export|(source|\.) \S*activate)( |$)/;
const INSTALLS = [
  /^(npm|pnpm|yarn|bun)( -\S+( [^\s-]\S*)?){0,4} (ci|install|i)( |$)|^yarn( -\S+)*$/,
  /^(\S*python[\d.]* -m |uv )?\S*pip[\d.]* install /,
  /^(\S*python[\d.]* -m venv|virtualenv|uv (venv|sync)|(poetry|pipenv|bundle|composer) install)( |$)/,
  /^(go mod download|cargo fetch|corepack|git submodule|npx playwright install)( |$)/,
];
/** Without `-e`, pip installs a copy of the code as it is then. */
const COPIES_CODE = /pip[\d.]* install.*(?<! -e| --editable| -r) \.{1,2}([/[ ]|$)/;
const BARE_NODE_INSTALL =
  /^((npm|pnpm|yarn|bun) (ci|install|i)|yarn)( --(frozen-lockfile|immutable|no-audit|no-fund|no-package-lock|prefer-offline|legacy-peer-deps|silent))*$/;

/** Whether a command only fetches packages, so that a change to the project's code does not outdate it. */
export function isPlainInstall(command: string): boolean {
  const parts = simpleCommands(command)
    .map((words) => words.join(" "))
    .filter((part) => !PREPARES_SHELL.test(part));
  const installs = (part: string): boolean => INSTALLS.some((form) => form.test(part));
  return parts.length > 0 && parts.every((part) => installs(part) && !COPIES_CODE.test(part));
}

/** Whether it installs just what a Node project declares. */
export function isBareNodeInstall(command: string): boolean {
  return BARE_NODE_INSTALL.test(command);
}
