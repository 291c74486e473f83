import * as vscode from "vscode";

const SCHEME = "ralph";

/** Read-only editors for text that is in no file. */
export class Documents implements vscode.Disposable {
  readonly #texts = new Map<string, string>();
  readonly #registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => this.#texts.get(query),
    }),
    vscode.workspace.onDidCloseTextDocument(
      ({ uri }) => uri.scheme === SCHEME && this.#texts.delete(uri.query),
    ),
  );

  /** The name's extension picks the language. `.ralph` is plain text that wraps, so that no line's end is hidden. */
  async show(name: string, text: string): Promise<void> {
    const query = crypto.randomUUID();
    this.#texts.set(query, text);
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query }));
  }

  dispose(): void {
    this.#registrations.dispose();
  }
}
