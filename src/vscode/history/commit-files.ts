import pLimit from "p-limit";
import * as vscode from "vscode";
import { requireTrust } from "../trust.ts";

const SCHEME = "ralph-commit";
/** So many paths fit on a command line, even on Windows. */
const MAX_BATCH = 100;

interface Version {
  cwd: string;
  commit: string;
  binary: boolean;
}

interface Batch {
  paths: string[];
  texts: Promise<Map<string, string>>;
}

/** `path` is from the repository's root. */
export function uriAt(path: string, version: Version): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify(version) });
}

/** The diff editor asks for every file of a change at once, so those of one commit are read together. */
export function provideCommitFiles(): vscode.Disposable {
  const queue = pLimit(1);
  const waiting = new Map<string, Batch>();

  /** A batch takes more paths until its turn comes. */
  function batchFor({ cwd, commit }: Version): Batch {
    const key = `${commit} ${cwd}`;
    const open = waiting.get(key);
    if (open && open.paths.length < MAX_BATCH) return open;
    const batch: Batch = {
      paths: [],
      texts: queue(async () => {
        if (waiting.get(key) === batch) waiting.delete(key);
        return (await import("../../app/history/texts-at.ts")).textsAt(cwd, commit, batch.paths);
      }),
    };
    waiting.set(key, batch);
    return batch;
  }

  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent(uri) {
      requireTrust();
      const [path, version] = [uri.path.slice(1), JSON.parse(uri.query) as Version];
      if (version.binary)
        return vscode.l10n.t("A binary file, as of commit {0}.", version.commit.slice(0, 7));
      const { paths, texts } = batchFor(version);
      paths.push(path);
      return (await texts).get(path) ?? "";
    },
  });
}
