import { homedir, tmpdir } from "node:os";
import * as l10n from "@vscode/l10n";
import { clip } from "../../shell/clip.ts";
import { platform } from "../../shell/platform.ts";
import { escapeRegExp } from "../../shell/regexp.ts";
import { mask } from "../../shell/secrets.ts";
import { asMarkdown } from "../history/as-text.ts";
import { type Block, paragraph } from "../history/document.ts";

/** GitHub takes 65,536 characters. No text has more of those than it has bytes. */
const MAX_BYTES = 65_536;
const CHARS_PER_ROW = 40;
const [OPENING, CLOSING] = ["<!-- copilot-ralph -->", "<!-- /copilot-ralph -->"];

export interface Contents {
  report: readonly Block[];
  /** The checkout, whose path the report must not give away. */
  root: string;
  /** The URL of the issue that merging closes. */
  issue: string | undefined;
}

/** A pull request's body. What people have written around the report in the `current` one is kept. */
export function bodyOf({ report, root, issue }: Contents, current = ""): string {
  const [before, after] = aroundReport(current);
  const closes = issue ? `Closes ${new URL(issue).pathname.slice(1).replace("/issues/", "#")}\n\n` : "";
  const body = (blocks: readonly Block[]): string =>
    `${before}${OPENING}\n\n${closes}${asMarkdown(blocks)}\n${CLOSING}${after}`;

  const whole = withTexts(report, (text) =>
    withoutLocalPaths(mask(text), root).replaceAll("<!--", "<!\u2060--"),
  );
  let fitted = body(whole);
  for (let rows = 512; rows >= 1 && Buffer.byteLength(fitted) > MAX_BYTES; rows /= 2)
    fitted = body(abridged(whole, rows));
  return fitted;
}

function aroundReport(body: string): [string, string] {
  const [start, end] = [body.indexOf(OPENING), body.lastIndexOf(CLOSING)];
  if (start >= 0 && end > start) return [body.slice(0, start), body.slice(end + CLOSING.length)];
  return [body.trim() && `${body.trimEnd()}\n\n`, ""];
}

/** A path in the checkout becomes relative. Of one in a workspace, a home or a temporary folder, only its name is left. */
function withoutLocalPaths(text: string, root: string): string {
  const under = (folders: string[]): string =>
    String.raw`(?<![\w.-])(?:${folders.map(patternFor).join("|")})(?![\w-])`;
  const elsewhere = [platform.cacheFolder(), tmpdir(), homedir()].filter((folder) => folder.length > 1);
  return text
    .replaceAll(new RegExp(under([root]), "g"), ".")
    .replaceAll(new RegExp(String.raw`${under(elsewhere)}(?:[^\s"'\x60]*(?=[\\/]))?`, "g"), "…");
}

/** Bash on Windows prints either slash. */
function patternFor(folder: string): string {
  const names = folder.split(/[\\/]/).map(escapeRegExp);
  return names.join(String.raw`[\\/]`);
}

function abridged(blocks: readonly Block[], rows: number): Block[] {
  const rest = (count: number): Block[] =>
    count > rows ? paragraph(l10n.t("{0} more are left out for want of room.", count - rows)) : [];
  const fewer = blocks.flatMap((block): Block[] => {
    switch (block.kind) {
      case "list":
        return [{ ...block, items: block.items.slice(0, rows) }, ...rest(block.items.length)];
      case "table":
        return [{ ...block, rows: block.rows.slice(0, rows) }, ...rest(block.rows.length)];
      case "timeline":
        return [{ ...block, lanes: block.lanes.slice(0, rows) }, ...rest(block.lanes.length)];
      default:
        return [block];
    }
  });
  return withTexts(fewer, (text) => clip(text, rows * CHARS_PER_ROW));
}

function withTexts(blocks: readonly Block[], change: (text: string) => string): Block[] {
  const changed = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? change(value) : value;
  return JSON.parse(JSON.stringify(blocks), changed) as Block[];
}
