import type { Step } from "../../loop/run/events.ts";

/** A page about past work, before it is given a form. Every string in it is plain text. */
export type Block =
  | { kind: "heading"; level: 1 | 2 | 3; text: string }
  | { kind: "paragraph"; text: string }
  | { kind: "list"; items: string[] }
  | { kind: "output"; text: string }
  | { kind: "table"; head: string[]; rows: string[][] }
  | { kind: "timeline"; legend: Record<Phase, string>; lanes: Lane[] };

export type Phase = Step | "waiting";

export interface Lane {
  label: string;
  /** As shares of the whole run, from 0 to 1. */
  spans: { phase: Phase; from: number; to: number }[];
}

export function heading(level: 1 | 2 | 3, text: string): Block {
  return { kind: "heading", level, text };
}

export function paragraph(text: string | undefined): Block[] {
  return text?.trim() ? [{ kind: "paragraph", text }] : [];
}

export function list(items: string[]): Block[] {
  return items.length > 0 ? [{ kind: "list", items }] : [];
}

export function output(text: string | undefined): Block[] {
  return text?.trim() ? [{ kind: "output", text: text.trim() }] : [];
}

/** A section is left out when it has nothing to say. */
export function titled(title: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [heading(2, title), ...blocks] : [];
}

/** A message whose first paragraph is prose, and whose rest may be a command's output. */
export function message(text: string): Block[] {
  const [first, ...rest] = text.split("\n\n");
  return [...paragraph(first), ...output(rest.join("\n\n").replaceAll(/^`{3,}\w*$\n?/gm, ""))];
}
