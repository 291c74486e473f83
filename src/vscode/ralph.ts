import type * as vscode from "vscode";
import type { Board } from "./board/board.ts";
import type { Documents } from "./documents.ts";
import type { Pages } from "./pages.ts";

/** What the parts of the extension share. */
export interface Ralph {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  board: Board;
  documents: Documents;
  pages: Pages;
}
