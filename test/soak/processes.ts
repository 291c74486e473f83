// Finds a run's processes in Linux's /proc.
import { readdirSync, readFileSync } from "node:fs";

function everyProcess(file: string) {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), text: procText(Number(name), file) }));
}

function procText(pid: number, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

export function signal(pid: number, name: NodeJS.Signals) {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended by itself.
  }
}

/** Freezes each generation before it looks for the next, so that none can fork away or see another die. */
export function killTree(root: number) {
  const tree = new Set<number>();
  for (let found = [root]; found.length > 0; found = childrenOf(tree).filter((pid) => !tree.has(pid))) {
    for (const pid of found) {
      tree.add(pid);
      signal(pid, "SIGSTOP");
    }
  }
  for (const pid of tree) signal(pid, "SIGKILL");
}

function childrenOf(parents: Set<number>) {
  return everyProcess("stat")
    .filter(({ text }) => parents.has(Number(text.slice(text.lastIndexOf(")")).split(" ")[2])))
    .map(({ pid }) => pid);
}

/** The processes that inherited this variable, wherever in the tree of processes they are by now. */
export function marked(variable: string) {
  return everyProcess("environ")
    .filter(({ text }) => text.includes(`${variable}=`))
    .map(({ pid }) => ({ pid, command: procText(pid, "cmdline").replaceAll("\0", " ").slice(0, 200) }));
}
