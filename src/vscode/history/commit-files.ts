import * as vscode from "vscode";
import { requireTrust } from "../trust.ts";

const SCHEME = "ralph-commit";

interface Version {
  cwd: string;
  commit: string;
  binary: boolean;
}

/** `path` is from the repository's root. */
export function uriAt(path: string, version: Version): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify(version) });
}

/** Files as a commit has them, read only when the diff editor comes to them. */
export function provideCommitFiles(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent({ path, query }) {
      requireTrust();
      const { cwd, commit, binary } = JSON.parse(query) as Version;
      if (binary) return vscode.l10n.t("A binary file, as of commit {0}.", commit.slice(0, 7));
      const { textAt } = await import("../../app/history/commits.ts");
      return textAt(cwd, commit, path.slice(1));
    },
  });
}
