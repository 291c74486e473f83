// The same tasks under ralphy-cli, with a shell script in place of its agent.
import { chmodSync, existsSync } from "node:fs";
import { userInfo } from "node:os";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { folderWith, repoWith } from "../support/folders.ts";
import type { Piece } from "./best-schedule.ts";

export const RALPHY = "ralphy-cli@4.7.2";

const AGENT = `#!/bin/sh
set -- $(printf '%s' "$*" | grep -o 'part [0-9]* in [0-9]*' | head -1)
sleep "$4"
echo "$2" > "part$2.txt"
git add "part$2.txt" && git commit --quiet --message "Write part $2"
echo '{"type":"result","result":"Done.","usage":{"input_tokens":1,"output_tokens":1}}'
`;

/** Each gives a command an empty network: Linux's way, then macOS's. */
const OFFLINE = [
  ["unshare", "--map-root-user", "--net"],
  ["sandbox-exec", "-p", "(version 1) (allow default) (deny network*)"],
];

/** A way to time ralphy on some tasks, or why there is none. */
export async function installRalphy() {
  const offline = await firstThatWorks(OFFLINE);
  if (!offline) return "there is no way here to keep it off the network";
  const folder = folderWith({ "bin/claude": AGENT });
  chmodSync(join(folder, "bin/claude"), 0o755);
  // The user's own home knows their registry, and has npm's cache.
  const install = await execa(
    "npm",
    ["install", "--ignore-scripts", "--no-audit", "--prefix", folder, RALPHY],
    {
      env: { HOME: userInfo().homedir },
      reject: false,
      timeout: 120_000,
    },
  );
  if (install.failed) return "npm could not install it";

  return async (pieces: Piece[], jobs: number) => {
    const levelOf = (at: number): number => 1 + Math.max(0, ...pieces[at].after.map(levelOf));
    const tasks = pieces
      .map(({ seconds }, at) => ({
        title: `Write part ${at} in ${seconds}`,
        completed: false,
        parallel_group: levelOf(at),
      }))
      .toSorted((a, b) => a.parallel_group - b.parallel_group);
    const cwd = repoWith({ "tasks.json": JSON.stringify({ tasks }) });
    const program = [process.execPath, join(folder, "node_modules/ralphy-cli/bin.js")];
    const flags = ["--json", "tasks.json", "--no-browser", "--parallel", "--max-parallel", String(jobs)];
    const env = { PATH: join(folder, "bin") + delimiter + process.env.PATH };
    const { durationMs, stdout } = await execa(offline[0], [...offline.slice(1), ...program, ...flags], {
      cwd,
      env,
      stdin: "ignore",
      timeout: 120_000,
    });
    if (!pieces.every((_, at) => existsSync(join(cwd, `part${at}.txt`))))
      throw new Error(`ralphy did not merge every task.\n${stdout}`);
    return durationMs / 1000;
  };
}

async function firstThatWorks(wrappers: string[][]) {
  for (const [program, ...args] of wrappers)
    if (!(await execa(program, [...args, "true"], { reject: false })).failed) return [program, ...args];
  return undefined;
}
