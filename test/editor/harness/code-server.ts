import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";

const fromCi = join(userInfo().homedir, ".cache", "copilot-ralph-ci", "editor");

/** The conda prefix of code-server: the one that RALPH_CODE_SERVER names, else the one that `.ci/run` installed. */
export const codeServer = process.env.RALPH_CODE_SERVER ?? (existsSync(fromCi) ? fromCi : undefined);
