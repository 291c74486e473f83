import pLimit, { type LimitFunction } from "p-limit";
import * as vscode from "vscode";
import type { LiveTranscript } from "../../app/history/live-transcript.ts";
import { taskOf } from "../../app/history/transcript.ts";
import { chooseTask, type Target } from "../board/choose.ts";
import type { Ralph } from "../ralph.ts";

const SCHEME = "ralph-transcript";
/** Longer than the journal holds streamed text back. */
const UPDATE_MS = 400;

type Address = [cwd: string, planPath: string, key: string];

interface OpenTranscript {
  uri: vscode.Uri;
  transcript: LiveTranscript;
  queue: LimitFunction;
  update?: NodeJS.Timeout | undefined;
}

export async function showTranscript({ board }: Ralph, target: Target): Promise<void> {
  const { shown, task } = await chooseTask(board, target, ({ state, activity }) =>
    state === "pending" ? Boolean(activity?.attempt) : true,
  );
  const path = `/${vscode.l10n.t("{0} Transcript", task.id.replaceAll("/", "-"))}.ralph`;
  const query = queryOf([shown.project.cwd, shown.path, task.key]);
  const uri = vscode.Uri.from({ scheme: SCHEME, path, query });
  const document = await vscode.workspace.openTextDocument(uri);
  await vscode.window.showTextDocument(document, { preview: false, selection: endOf(document) });
}

/** Each task's transcript is a document that grows. Nothing is held for one that is not open. */
export function provideTranscripts({ board }: Ralph): vscode.Disposable[] {
  const open = new Map<string, OpenTranscript>();
  const changed = new vscode.EventEmitter<vscode.Uri>();

  async function provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { LiveTranscript } = await import("../../app/history/live-transcript.ts");
    const shown = open.get(uri.query) ?? {
      uri,
      transcript: new LiveTranscript(...(JSON.parse(uri.query) as Address)),
      queue: pLimit(1),
    };
    open.set(uri.query, shown);
    const text = await shown.queue(() => shown.transcript.read());
    return text || vscode.l10n.t("Nothing is on record for this task in this clone yet.");
  }

  function updateSoon(shown: OpenTranscript): void {
    shown.update ??= setTimeout(() => {
      shown.update = undefined;
      changed.fire(shown.uri);
    }, UPDATE_MS);
  }

  return [
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent,
    }),
    board.onEvent(({ run: { project, state }, event }) => {
      if (open.size === 0) return;
      const shown = open.get(queryOf([project.cwd, state.planPath ?? "", taskOf(event) ?? ""]));
      if (shown) updateSoon(shown);
    }),
    vscode.workspace.onDidChangeTextDocument(followEnd),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && open.delete(uri.query)),
  ];
}

/** A reader who has scrolled up stays where they are. */
function followEnd({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
  if (document.uri.scheme !== SCHEME) return;
  const addedLines = contentChanges.reduce(
    (sum, { text, range }) => sum + text.split("\n").length - 1 - (range.end.line - range.start.line),
    0,
  );
  const lastLineBefore = document.lineCount - 1 - Math.max(addedLines, 0);
  for (const editor of vscode.window.visibleTextEditors) {
    const lastSeen = editor.visibleRanges.at(-1)?.end.line ?? 0;
    if (editor.document === document && lastSeen >= lastLineBefore - 1) editor.revealRange(endOf(document));
  }
}

function endOf(document: vscode.TextDocument): vscode.Range {
  const { end } = document.lineAt(document.lineCount - 1).range;
  return new vscode.Range(end, end);
}

function queryOf(address: Address): string {
  return JSON.stringify(address);
}
