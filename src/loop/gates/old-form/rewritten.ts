import { asksToChange } from "../asked-for.ts";

/** A script that a check executes, and that the change has rewritten. */
export interface Rewritten {
  /** From the repository's root. */
  path: string;
  /** For a person: the file, or the script within it. */
  label: string;
  /** Whether a task's description asks for this very script to change. */
  isNamedIn(description: string): boolean;
  /** For a script within a file: the file with that script as it was. Otherwise the whole file goes back. */
  revert?: (current: string) => string;
}

export function wholeFile(path: string): Rewritten {
  const names = path.split("/").map((_, at, parts) => parts.slice(at).join("/"));
  const commands = names.map((name) => `./${name}`);
  return { path, label: path, isNamedIn: (description) => asksToChange(description, names, commands) };
}
