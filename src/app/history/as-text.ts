import stringWidth from "string-width";
import { fenced } from "../../plan/markdown/pieces.ts";
import { plainText } from "../../shell/plain-text.ts";
import type { Block, Phase } from "./document.ts";

const TIMELINE_COLUMNS = 60;
const SHADES: Record<Phase, string> = {
  running: "█",
  checking: "▓",
  reviewing: "▒",
  landing: "░",
  waiting: "·",
};

/** For a terminal. */
export function asText(blocks: readonly Block[]): string {
  return `${plainText(blocks.map(textOf).join("\n\n"))}\n`;
}

/** For a file or a pull request. No text in it can become a link, an image, HTML or a mention. */
export function asMarkdown(blocks: readonly Block[]): string {
  return `${plainText(blocks.map(markdownOf).join("\n\n"))}\n`;
}

function textOf(block: Block): string {
  switch (block.kind) {
    case "heading":
      return block.level === 3
        ? block.text
        : `${block.text}\n${(block.level === 1 ? "=" : "-").repeat(Math.min(stringWidth(block.text), 80))}`;
    case "paragraph":
      return block.text;
    case "list":
      return block.items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");
    case "output":
      return block.text.replaceAll(/^/gm, "    ");
    case "table":
      return aligned([block.head, ...block.rows]);
    case "timeline":
      return timelineText(block);
  }
}

function markdownOf(block: Block): string {
  switch (block.kind) {
    case "heading":
      return `${"#".repeat(block.level)} ${escaped(block.text)}`;
    case "paragraph":
      return escaped(block.text);
    case "list":
      return block.items.map((item) => `- ${escaped(item)}`).join("\n");
    case "output":
      return fenced(plainText(block.text), "text");
    case "table": {
      const rows = [
        block.head.map(escaped),
        block.head.map(() => "---"),
        ...block.rows.map((row) => row.map(escaped)),
      ];
      return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
    }
    case "timeline":
      return fenced(plainText(timelineText(block)), "text");
  }
}

/** GitHub finds mentions, issue numbers and bare addresses after it has read the escapes, so a word joiner breaks those. */
function escaped(text: string): string {
  return plainText(text)
    .replaceAll(/\s+/g, " ")
    .trim()
    .replaceAll(/[\\`*_[\]<>|~&$]|^[#+=-]|(?<=^\d+)[.)](?= |$)/g, "\\$&")
    .replaceAll(/[@#](?=\w)|:(?=\/\/)|\bwww(?=\.)|\bGH(?=-\d)/gi, "$&\u2060");
}

function timelineText({ legend, lanes }: Extract<Block, { kind: "timeline" }>): string {
  const bars = lanes.map(({ label, spans }) => {
    const cells = Array.from({ length: TIMELINE_COLUMNS }, () => " ");
    for (const { phase, from, to } of spans) {
      const start = Math.min(Math.round(from * TIMELINE_COLUMNS), TIMELINE_COLUMNS - 1);
      cells.fill(SHADES[phase], start, Math.max(Math.round(to * TIMELINE_COLUMNS), start + 1));
    }
    return [label, cells.join("")];
  });
  const key = Object.entries(legend).map(([phase, name]) => `${SHADES[phase as Phase]} ${name}`);
  return `${aligned(bars)}\n\n${key.join("  ")}`;
}

function aligned(rows: readonly string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.max(...rows.map((row) => stringWidth(row[column] ?? ""))),
  );
  const padded = (cell: string, column: number): string =>
    cell + " ".repeat((widths[column] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}
