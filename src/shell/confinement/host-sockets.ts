import { lstat, readdir, readFile, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isWithin } from "../paths.ts";

/**
 * The machine's Unix sockets among the paths that a command sees. A read-only mount does not keep it
 * from connecting, and Docker or an SSH agent would act for it outside the sandbox.
 */
export async function hostSockets(isSeen: (path: string) => boolean): Promise<string[]> {
  const [bound, mounted] = await Promise.all([boundPaths(), mountedFiles()]);
  // The kernel lists the name that a socket was bound to, and some programs then rename theirs.
  const folders = new Set(bound.map(dirname).filter(isSeen));
  const neighbours = await Promise.all([...folders].map(socketsIn));
  const candidates = new Set([...bound, ...mounted, ...namedByVariables(), ...neighbours.flat()]);
  const sockets = await Promise.all([...candidates].map(socketAt));
  // A command has devices of its own.
  return [...new Set(sockets.flat())].filter((path) => isSeen(path) && !isWithin(path, "/dev"));
}

async function boundPaths(): Promise<string[]> {
  const table = await readFile("/proc/net/unix", "utf8");
  return [...table.matchAll(/^(?:\S+ +){7}(\/.*)$/gm)].flatMap(([, path]) => path ?? []);
}

/** A socket that was mounted into a container is not in the container's list. */
async function mountedFiles(): Promise<string[]> {
  const table = await readFile("/proc/self/mountinfo", "utf8");
  // Only a part of a file system can be a socket, and a whole one may be on a server that does not answer.
  return [...table.matchAll(/^(?:\S+ ){3}\S{2,} (\S+)/gm)].map(([, path = ""]) =>
    path.replaceAll(/\\(\d{3})/g, (_, octal: string) => String.fromCodePoint(Number.parseInt(octal, 8))),
  );
}

function namedByVariables(): string[] {
  const { SSH_AUTH_SOCK, DOCKER_HOST, CONTAINER_HOST } = process.env;
  return [SSH_AUTH_SOCK, DOCKER_HOST, CONTAINER_HOST].flatMap((value) => value?.replace("unix://", "") ?? []);
}

async function socketsIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.filter((entry) => entry.isSocket()).map(({ name }) => join(folder, name));
}

/** What we cannot look at, a command cannot connect to. */
async function socketAt(path: string): Promise<string[]> {
  try {
    const real = await realpath(path);
    return (await lstat(real)).isSocket() ? [real] : [];
  } catch {
    return [];
  }
}
