// The package under test, as the last build left it.
import { fileURLToPath } from "node:url";
import { read } from "../support/folders.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const manifest = JSON.parse(read(root, "package.json"));

/** The names of the software in a file of notices. */
export function titlesIn(notices: string) {
  return [...notices.matchAll(/^={80}\n(\S+)/gm)].map(([, name]) => name);
}
