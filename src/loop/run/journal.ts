import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { open, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { mask } from "../../shell/secrets.ts";
import { UserError } from "../../user-error.ts";
import type { RunEvent } from "./events.ts";

/** A journal is JSON lines: `{"journal":1}`, then one event a line. A kill may leave half a last line. */
const FORMAT = 1;
const SUFFIX = ".jsonl";
const MAX_RUNS = 200;
const MAX_BYTES_IN_ALL = 100 * 2 ** 20;
/** Past this, a run goes on recording its evidence but not its transcripts. */
const MAX_TRANSCRIPT_BYTES = 40 * 2 ** 20;
const TEXT_DELAY_MS = 250;
/** So little that parsing it never blocks an editor. */
const PIECE_BYTES = 256 * 2 ** 10;

type TextEvent = Extract<RunEvent, { type: "model.text" }>;

export class Journal {
  readonly #file: number;
  /** Streamed text comes a word at a time, and is written a few times a second. */
  readonly #unwritten = new Map<string, TextEvent>();
  #timer: NodeJS.Timeout | undefined;
  #bytes = 0;

  constructor(stateDir: string, runId: string) {
    mkdirSync(folderOf(stateDir), { recursive: true });
    this.#file = openSync(pathOf(stateDir, runId), "a", 0o600);
    this.#write({ journal: FORMAT });
  }

  append(event: RunEvent): void {
    if (this.#bytes > MAX_TRANSCRIPT_BYTES && /^(model\.text|tool\.)/.test(event.type)) return;
    if (event.type !== "model.text") {
      this.#flush();
      return this.#write(event);
    }
    const speaker = JSON.stringify([event.task, event.role]);
    const earlier = this.#unwritten.get(speaker);
    this.#unwritten.set(speaker, { ...event, text: (earlier?.text ?? "") + event.text });
    this.#timer ??= setTimeout(() => this.#flushQuietly(), TEXT_DELAY_MS);
  }

  close(): void {
    this.#flushQuietly();
    closeSync(this.#file);
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const events = [...this.#unwritten.values()];
    this.#unwritten.clear();
    // A key that came in pieces is whole again here.
    for (const event of events) this.#write({ ...event, text: mask(event.text) });
  }

  #flushQuietly(): void {
    try {
      this.#flush();
    } catch {
      // The next event meets the same full disk, and stops the run.
    }
  }

  #write(entry: object): void {
    const line = `${JSON.stringify(entry)}\n`;
    writeFileSync(this.#file, line);
    this.#bytes += line.length;
  }
}

/** The ids of the recorded runs, oldest first. */
export async function recordedRuns(stateDir: string): Promise<string[]> {
  const names = await readdir(folderOf(stateDir)).catch(() => []);
  return names.flatMap((name) => (name.endsWith(SUFFIX) ? [name.slice(0, -SUFFIX.length)] : [])).sort();
}

/** The next piece of a run's events from a byte offset, and the offset after it. At the end, that is `from`. */
export async function readJournal(
  stateDir: string,
  runId: string,
  from = 0,
): Promise<{ events: RunEvent[]; next: number }> {
  const whole = await linesFrom(pathOf(stateDir, runId), from);
  const entries = whole.toString().split("\n").flatMap(parseLine);
  if (entries.some((entry) => "journal" in entry && entry.journal > FORMAT)) {
    throw new UserError(
      `${pathOf(stateDir, runId)} was written by a newer copilot-ralph. Upgrade to read it.`,
    );
  }
  return { events: entries.filter((entry) => "type" in entry), next: from + whole.length };
}

/** All of a run's events from a byte offset on, a piece at a time. */
export async function* journalPieces(
  stateDir: string,
  runId: string,
  from = 0,
): AsyncGenerator<{ events: RunEvent[]; next: number }> {
  for (let offset = from; ;) {
    const piece = await readJournal(stateDir, runId, offset);
    if (piece.next === offset) return;
    offset = piece.next;
    yield piece;
  }
}

/** Removes the oldest runs beyond the journal's bounds, or all of them. */
export async function pruneJournal(stateDir: string, keep = MAX_RUNS): Promise<void> {
  let bytes = 0;
  for (const [age, runId] of (await recordedRuns(stateDir)).toReversed().entries()) {
    bytes += (await stat(pathOf(stateDir, runId))).size;
    if (age >= keep || bytes > MAX_BYTES_IN_ALL) await rm(pathOf(stateDir, runId), { force: true });
  }
}

/** Whole lines only, and so more than a piece where one line is longer than that. */
async function linesFrom(path: string, from: number, length = PIECE_BYTES): Promise<Buffer> {
  const bytes = await bytesFrom(path, from, length);
  const end = bytes.lastIndexOf("\n") + 1;
  return end === 0 && bytes.length === length ? linesFrom(path, from, length * 2) : bytes.subarray(0, end);
}

async function bytesFrom(path: string, from: number, length: number): Promise<Buffer> {
  const file = await open(path).catch(() => undefined);
  if (!file) return Buffer.alloc(0);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, from);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

function parseLine(line: string): (RunEvent | { journal: number })[] {
  try {
    return line.startsWith("{") ? [JSON.parse(line) as RunEvent] : [];
  } catch {
    return [];
  }
}

function folderOf(stateDir: string): string {
  return join(stateDir, "journal");
}

function pathOf(stateDir: string, runId: string): string {
  return join(folderOf(stateDir), runId + SUFFIX);
}
