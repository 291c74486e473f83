import cliTruncate from "cli-truncate";
import { createLogUpdate } from "log-update";
import prettyMs from "pretty-ms";
import stringWidth from "string-width";
import { tokensOf } from "../../agent/usage.ts";
import { wordCount, wordDoing, wordState, wordTokens } from "../../app/wording/activity.ts";
import {
  closes,
  isUnderWay,
  type RunState,
  type TaskActivity,
  type TaskState,
} from "../../loop/run/state.ts";
import { oneLine } from "../../shell/plain-text.ts";
import { MARKS } from "./layout.ts";
import { type Output, type Span, styled } from "./output.ts";
import type { Footer } from "./screen.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const MAX_TASKS = 20;
const MAX_ID = 16;
const MIN_TITLE = 6;
/** The mark, the state, the time and the tokens, with the gaps between all columns. */
const FIXED = 29;
/** The part of the free width that a title may take. The rest shows what its task is doing. */
const TITLE_SHARE = 0.6;

/** Its libraries are slow to load, so it is imported only for a terminal that shows it. */
export function liveList(output: Output, state: () => RunState): Footer {
  const update = createLogUpdate(process.stdout, { showCursor: true });
  return {
    erase: () => update.clear(),
    draw() {
      const { columns, rows } = process.stdout;
      // A terminal that nobody has given a size reports none.
      if (!columns || !rows) return;
      const lines = listLines(state(), columns - 1, rows - 1, Date.now());
      update(output.render(lines));
    },
  };
}

/** The tasks that matter most now, and a line for the whole run, cut to fit. */
export function listLines(state: RunState, columns: number, rows: number, now: number): Span[][] {
  const all = [...state.tasks.values()];
  // Half the window stays free for what has happened.
  const shown = mostRelevant(all, Math.min(rows - 2, Math.floor(rows / 2), MAX_TASKS));
  const widest = (name: "id" | "title", tasks: TaskActivity[]): number =>
    Math.max(0, ...tasks.map((task) => stringWidth(oneLine(task[name]))));
  const id = Math.min(widest("id", shown), MAX_ID);
  const title = Math.min(
    widest("title", shown.filter(hasBegun)),
    Math.max(Math.floor((columns - FIXED - id) * TITLE_SHARE), MIN_TITLE),
  );
  const lines = [[], ...shown.map((task) => taskLine(task, { id, title }, now)), runLine(state, shown, now)];
  return lines.slice(-Math.max(rows, 1)).map((line) => cutTo(columns, line));
}

function mostRelevant(tasks: TaskActivity[], count: number): TaskActivity[] {
  const ranked = [
    ...tasks.filter(({ state }) => isUnderWay(state)),
    ...tasks.filter(({ state }) => state === "blocked"),
    ...tasks.filter(({ state }) => state === "pending"),
    ...tasks.filter((task) => closes(task.state) && hasBegun(task)).toReversed(),
  ];
  const chosen = new Set(ranked.slice(0, Math.max(count, 0)));
  return tasks.filter((task) => chosen.has(task));
}

function taskLine(task: TaskActivity, widths: { id: number; title: number }, now: number): Span[] {
  const { state, startedAt, endedAt = now, usage, attempt } = task;
  if (state === "pending" && !hasBegun(task) && !task.wait)
    return [MARKS.pending, ` ${cell(task.id, widths.id)} ${oneLine(task.title)}`];
  const busy = isUnderWay(state);
  const time = startedAt === undefined ? "" : clock(endedAt - startedAt);
  const tokens = usage.requests > 0 ? wordCount(tokensOf(usage)) : "";
  const doing = [busy && attempt > 1 && `attempt ${attempt}`, wordDoing(task) ?? task.blocker].filter(
    Boolean,
  );
  return [
    busy ? spinner(now) : MARKS[state],
    ` ${cell(task.id, widths.id)} ${cell(task.title, widths.title)} `,
    styled(busy ? "cyan" : "dim", wordState(state).padEnd(9)),
    styled("dim", ` ${time.padStart(5)} ${tokens.padStart(6)}  `),
    styled(task.wait ? "yellow" : "dim", oneLine(doing.join(", "))),
  ];
}

function runLine(state: RunState, shown: TaskActivity[], now: number): Span[] {
  const { tasks, usage, startedAt = now } = state;
  const count = (wanted: TaskState): number =>
    [...tasks.values()].filter((task) => task.state === wanted).length;
  const openOutOfSight = [...tasks.values()].filter(
    (task) => !closes(task.state) && !shown.includes(task),
  ).length;
  const facts = [
    tasks.size > 0 && `${count("done")}/${tasks.size} done`,
    count("skipped") > 0 && `${count("skipped")} skipped`,
    openOutOfSight > 0 && `${openOutOfSight} more open`,
    clock(now - startedAt),
    wordTokens(usage),
    wordDoing(state),
  ];
  return [
    spinner(now),
    styled(state.wait ? "yellow" : "dim", ` ${oneLine(facts.filter(Boolean).join(" · "))}`),
  ];
}

/** In this run. */
function hasBegun({ startedAt }: TaskActivity): boolean {
  return startedAt !== undefined;
}

function spinner(now: number): Span {
  return styled("cyan", SPINNER.charAt(Math.floor(now / 100) % SPINNER.length));
}

function clock(ms: number): string {
  return prettyMs(Math.max(ms, 0), { colonNotation: true, secondsDecimalDigits: 0 });
}

function cell(text: string, width: number): string {
  const cut = shortened(oneLine(text), width);
  return cut + " ".repeat(width - stringWidth(cut));
}

function cutTo(columns: number, line: Span[]): Span[] {
  let room = columns;
  return line.map((span) => {
    const text = shortened(typeof span === "string" ? span : span.text, room);
    room -= stringWidth(text);
    return typeof span === "string" ? text : { ...span, text };
  });
}

/** `cliTruncate` keeps a wide character that straddles the edge, so it may need a narrower one. */
function shortened(text: string, width: number): string {
  let cut = text;
  for (let edge = width; stringWidth(cut) > Math.max(width, 0); edge--) cut = cliTruncate(text, edge);
  return cut;
}
