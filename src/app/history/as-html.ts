import { plainText } from "../../shell/plain-text.ts";
import type { Block, Lane } from "./document.ts";

const STYLE = `
body { max-width: 60rem; margin: 0 auto; padding: 0 1.5rem 2rem; line-height: 1.5; overflow-wrap: anywhere; }
h1, h2, h3 { font-weight: 600; }
h1 { font-size: 1.6em; }
h2 { font-size: 1.2em; margin-top: 1.8em; border-bottom: 1px solid var(--vscode-panel-border); }
h3 { font-size: 1em; margin-bottom: 0.3em; }
p, li { white-space: pre-wrap; }
pre { padding: 0.6em 0.8em; overflow-x: auto; background: var(--vscode-textCodeBlock-background); font-family: var(--vscode-editor-font-family); }
table { border-collapse: collapse; width: 100%; overflow-wrap: break-word; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25em 1em 0.25em 0; text-align: left; vertical-align: top; border-bottom: 1px solid var(--vscode-panel-border); }
td + td { white-space: nowrap; }
th { color: var(--vscode-descriptionForeground); font-weight: normal; }
.timeline { display: grid; grid-template-columns: max-content 1fr; gap: 0.3em 1em; align-items: center; }
.lane { position: relative; height: 1em; background: var(--vscode-textCodeBlock-background); }
.lane span { position: absolute; height: 100%; min-width: 1px; }
.legend span { display: inline-block; width: 0.8em; height: 0.8em; margin: 0 0.4em 0 0; }
.running { background: var(--vscode-charts-blue); }
.checking { background: var(--vscode-charts-yellow); }
.reviewing { background: var(--vscode-charts-purple); }
.landing { background: var(--vscode-charts-green); }
.waiting { background: var(--vscode-disabledForeground); }`;

/** A page in VS Code's theme. It has no script, and its policy lets it load nothing. */
export function asHtml(blocks: readonly Block[]): string {
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`;
  return `<!DOCTYPE html><html><head><meta charset="utf-8">${policy}<style>${STYLE}</style></head><body>${blocks.map(htmlOf).join("\n")}</body></html>`;
}

function htmlOf(block: Block): string {
  switch (block.kind) {
    case "heading":
      return element(`h${block.level}`, block.text);
    case "paragraph":
      return element("p", block.text);
    case "list":
      return `<ul>${block.items.map((item) => element("li", item)).join("")}</ul>`;
    case "output":
      return element("pre", block.text);
    case "table": {
      const row = (tag: string, cells: string[]): string =>
        `<tr>${cells.map((cell) => element(tag, cell)).join("")}</tr>`;
      return `<table>${row("th", block.head)}${block.rows.map((cells) => row("td", cells)).join("")}</table>`;
    }
    case "timeline": {
      const key = Object.entries(block.legend).map(
        ([phase, name]) => `<span class="${phase}"></span>${escaped(name)}`,
      );
      return `<div class="timeline">${block.lanes.map(laneOf).join("")}</div><p class="legend">${key.join("   ")}</p>`;
    }
  }
}

function laneOf({ label, spans }: Lane): string {
  const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;
  const bars = spans.map(
    ({ phase, from, to }) =>
      `<span class="${phase}" style="left:${percent(from)};width:${percent(to - from)}"></span>`,
  );
  return `${element("div", label)}<div class="lane">${bars.join("")}</div>`;
}

function element(tag: string, text: string): string {
  return `<${tag}>${escaped(text)}</${tag}>`;
}

function escaped(text: string): string {
  return plainText(text).replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
