// All that running commands does differently on Linux, macOS and Windows.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { UserError } from "../user-error.ts";
import { codeOf } from "./files.ts";
import { findProgram } from "./programs.ts";

/** The start of a process that is there, when the system will not tell it. */
export const UNKNOWN_START = "unknown";

export interface Platform {
  findBash(): Promise<string>;
  /** Whether a command needs a session of its own to have a process group of its own. */
  detached: boolean;
  /** Asks the process and all that it started to end. */
  terminate(pid: number): void;
  /** Bash that makes its output something that `/dev/stdout` and `/dev/stderr` can open. */
  prepareOutput: string;
  /** Bash that prints the id of each process whose environment has the variable named in `$mark`. */
  listMarked: string;
  /** When the process started, in any stable form. Undefined if it has ended. */
  startOf(pid: number): Promise<string | undefined>;
  /** How long to rely on an answer of `startOf`, where each costs a process. */
  trustStartMs: number;
  /** Where programs keep their caches. */
  cacheFolder(): string;
  /** Where programs keep their settings. */
  configFolder(): string;
  /** Where programs keep other data. */
  dataFolder(): string;
}

const linux: Platform = {
  findBash: async () => findProgram("bash") ?? noBash("Install bash, and put it on the PATH."),
  detached: true,
  terminate: (pid) => signalGroup(pid, "SIGTERM"),
  // Node's pipes are sockets, which Linux does not open by name. In a group of its own, cat lives to pass on the last line.
  prepareOutput: "exec > >(set -m; command -p cat <&0 &); wait $!",
  listMarked: `for file in $(command -p grep -lsF "$mark=" /proc/[0-9]*/environ); do echo "\${file//[^0-9]/}"; done`,
  async startOf(pid) {
    const stat = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
    // The fields follow the program's name, which may itself hold spaces and brackets.
    const [state, ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return state === "Z" || state === "X" ? undefined : fields[18];
  },
  trustStartMs: 0,
  cacheFolder: () => process.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
  configFolder: () => process.env.XDG_CONFIG_HOME || join(homedir(), ".config"),
  dataFolder: () => process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"),
};

const macOs: Platform = {
  ...linux,
  prepareOutput: "",
  listMarked: `/bin/ps -axEww -o pid=,command= | /usr/bin/awk -v mark="$mark" 'index($0, mark "=") { print $1 }'`,
  async startOf(pid) {
    const line = await outputOf("/bin/ps", ["-o", "stat=,lstart=", "-p", String(pid)]);
    return /^[^Z\s]\S*\s+(.+)$/.exec(line)?.[1];
  },
  trustStartMs: 5000,
  cacheFolder: () => join(homedir(), "Library", "Caches"),
  configFolder: () => join(homedir(), "Library", "Application Support"),
  dataFolder: () => join(homedir(), "Library"),
};

const windows: Platform = {
  // The `bash` on the PATH is usually WSL's, which sees other files and other programs.
  async findBash() {
    const gitCore = await outputOf("git", ["--exec-path"]);
    const roots = [
      gitCore && resolve(gitCore, "../../.."),
      join(process.env.ProgramFiles ?? "C:\\Program Files", "Git"),
    ];
    const candidates = roots.filter(Boolean).map((root) => join(root, "bin", "bash.exe"));
    return (
      candidates.find((path) => existsSync(path)) ??
      noBash("Install Git for Windows (https://gitforwindows.org), which brings one.")
    );
  },
  detached: false,
  terminate: (pid) => void outputOf("taskkill", ["/T", "/F", "/PID", String(pid)]),
  prepareOutput: "",
  // Git's bash emulates /proc.
  listMarked: linux.listMarked,
  async startOf(pid) {
    const query = `(Get-Process -Id ${pid} -ErrorAction Stop).StartTime.ToFileTimeUtc()`;
    const started = await outputOf("powershell", ["-NoProfile", "-NonInteractive", "-Command", query]);
    return started || (probe(pid) === "ours" ? UNKNOWN_START : undefined);
  },
  trustStartMs: 60_000,
  cacheFolder: () => process.env.LOCALAPPDATA ?? join(homedir(), "AppData", "Local"),
  configFolder: () => process.env.APPDATA ?? join(homedir(), "AppData", "Roaming"),
  dataFolder: () => windows.cacheFolder(),
};

export const platform: Platform =
  process.platform === "win32" ? windows : process.platform === "linux" ? linux : macOs;

/** Costs no process. A pid may have been given out again, and its process may be waiting to be collected. */
export function probe(pid: number): "ours" | "another's" | "ended" {
  try {
    process.kill(pid, 0);
    return "ours";
  } catch (error) {
    return codeOf(error) === "ESRCH" ? "ended" : "another's";
  }
}

export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}

/** What the program printed, in a fixed locale and time zone. Empty if it failed. */
async function outputOf(program: string, args: string[]): Promise<string> {
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  // Windows looks for a program in the working folder first, and that may be a project.
  return promisify(execFile)(program, args, { env, cwd: homedir(), windowsHide: true }).then(
    ({ stdout }) => stdout.trim(),
    () => "",
  );
}

function noBash(remedy: string): never {
  throw new UserError(`Commands run in bash, and none was found. ${remedy}`);
}
