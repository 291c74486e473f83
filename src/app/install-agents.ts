import { hash } from "node:crypto";
import { mkdir, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeFile } from "atomically";
import { builtInAgents } from "../agent/agent-folders.ts";
import { textOf } from "../shell/files.ts";

export interface Installed {
  path: string;
  /** `kept`: the user has changed it, and did not agree to lose that. */
  result: "written" | "current" | "kept";
}

/** A comment in the front matter, by which a later version knows a copy that nobody has changed. */
const CHECKSUM_LINE = /^# copilot-ralph (\w+): .*\n/m;

/** Copies the four agent files into a folder. One that the user has changed is replaced only if they agree. */
export async function installAgents(
  folder: string,
  mayOverwrite: (path: string) => Promise<boolean>,
): Promise<Installed[]> {
  await mkdir(folder, { recursive: true });
  const installed: Installed[] = [];
  for (const name of (await readdir(builtInAgents)).sort()) {
    const path = join(folder, name);
    const ours = withChecksum(withPlainLineEnds(await readFile(join(builtInAgents, name), "utf8")));
    const found = textOf(path);
    const theirs = found === undefined ? undefined : withPlainLineEnds(found);
    const isCurrent = theirs === ours;
    const isReplaced = !isCurrent && (!theirs || isUntouched(theirs) || (await mayOverwrite(path)));
    if (isReplaced) await writeFile(path, ours);
    installed.push({ path, result: isCurrent ? "current" : isReplaced ? "written" : "kept" });
  }
  return installed;
}

function withChecksum(text: string): string {
  return text.replace(
    "---\n",
    `---\n# copilot-ralph ${hashOf(text)}: once you change this file, installing again asks first.\n`,
  );
}

function isUntouched(text: string): boolean {
  return CHECKSUM_LINE.exec(text)?.[1] === hashOf(text.replace(CHECKSUM_LINE, ""));
}

function hashOf(text: string): string {
  return hash("sha256", text).slice(0, 12);
}

function withPlainLineEnds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}
