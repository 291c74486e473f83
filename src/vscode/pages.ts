import * as vscode from "vscode";
import type { Block } from "../app/history/document.ts";
import { inertLine } from "./inert.ts";

const VIEW_TYPE = "ralph.page";

/** Read-only pages, which run no script and load nothing. */
export class Pages implements vscode.Disposable {
  readonly #open = new Map<string, { panel: vscode.WebviewPanel; blocks: Block[] }>();

  /** What the page in the active editor says. */
  get active(): Block[] | undefined {
    return [...this.#open.values()].find(({ panel }) => panel.active)?.blocks;
  }

  /** A page that is open under this `id` is brought up to date. */
  async show(id: string, title: string, blocks: Block[]): Promise<void> {
    const { asHtml } = await import("../app/history/as-html.ts");
    const panel = this.#open.get(id)?.panel ?? this.#create(id, title);
    this.#open.set(id, { panel, blocks });
    panel.webview.html = asHtml(blocks);
    panel.reveal();
  }

  dispose(): void {
    for (const { panel } of this.#open.values()) panel.dispose();
  }

  #create(id: string, title: string): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(VIEW_TYPE, inertLine(title), vscode.ViewColumn.Active, {
      enableScripts: false,
      enableFindWidget: true,
      localResourceRoots: [],
    });
    panel.onDidDispose(() => this.#open.delete(id));
    return panel;
  }
}
