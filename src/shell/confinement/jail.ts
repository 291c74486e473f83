import type { StartTree } from "../process-tree.ts";

/** What one command may touch, in absolute paths. */
export interface Bounds {
  writable: string[];
  readOnly: string[];
  unreadable: string[];
  /** Files that it sees with the content of another. */
  replaced: { realPath: string; fakePath: string }[];
  tempDir: string;
}

/** An operating system's means of holding a command within bounds. */
export interface Jail {
  /** What to do when a command cannot be started in it. */
  remedy: string;
  /** The path at which a command finds its temporary folder. */
  tempDirInside(tempDir: string): string;
  /** Hands `run` the means to start a bash script within the bounds, and tidies up after it. */
  hold<Result>(script: string, bounds: Bounds, run: (start: StartTree) => Promise<Result>): Promise<Result>;
}
