import parseDuration from "parse-duration";
import type { Settings } from "../loop/run/settings.ts";
import { UserError } from "../user-error.ts";
import { defaultOf, flagOf, type Option, OPTIONS, type Use } from "./options.ts";
import { workingFolder } from "./working-folder.ts";

/** Node's timers reach no further. */
const MAX_DURATION_MS = 24 * 24 * 3_600_000;

/** `parse-duration` alone would read `30` as 30 ms, and pass over words that it does not know. */
const WITH_UNITS =
  /^((\d+(\.\d+)?|\.\d+) *(ms|[smhdw]|(millisecond|sec|second|min|minute|hr|hour|day|week)s?) ?)+$/;

type Duration = "timeout" | "stallTimeout" | "checkTimeout";

/** Options as a caller gives them. A duration is text such as `30m`, or a number of milliseconds. */
export type Options = {
  [Name in keyof Settings]?:
    | (Name extends Duration
        ? string | number
        : Settings[Name] extends string[]
          ? string | readonly string[]
          : Settings[Name])
    | undefined;
};

/** Checks the options and fills in the defaults. `label` spells an option's name as the user wrote it. */
export function settingsFrom(options: Options, use: Use, label: (name: string) => string = flagOf): Settings {
  const given: Record<string, unknown> = options;
  const entries = Object.entries(OPTIONS).map(([name, option]) => {
    const value = option.uses.includes(use) ? given[name] : undefined;
    const parsed = valueOf(option, value ?? defaultOf(option, use));
    if (parsed instanceof Mismatch)
      throw new UserError(`${label(name)} is ${JSON.stringify(value)}, but must be ${parsed.what}.`);
    return [name, parsed];
  });
  return { ...Object.fromEntries(entries), cwd: workingFolder(options.cwd) } as Settings;
}

/** A value that does not fit its option, with what would. */
class Mismatch {
  readonly what: string;

  constructor(what: string) {
    this.what = what;
  }
}

function valueOf(option: Option, value: unknown): unknown {
  if (value === undefined) return option.kind === "list" ? [] : undefined;
  switch (option.kind) {
    case "text":
      return isText(value) ? value : new Mismatch("some text");
    case "list":
      return [value].flat().every(isText) ? [value].flat() : new Mismatch("text that is not empty");
    case "switch": {
      const word = isText(value) || typeof value === "boolean" ? String(value).toLowerCase() : "";
      return word === "true" || word === "false" ? word === "true" : new Mismatch("true or false");
    }
    case "choice":
      return option.choices.find((choice) => choice === value) ?? new Mismatch(option.choices.join(" or "));
    case "count": {
      const count = isText(value) || typeof value === "number" ? Number(value) : Number.NaN;
      return Number.isInteger(count) && count >= 1 && count <= option.max
        ? count
        : new Mismatch(`a whole number from 1 to ${option.max}`);
    }
    case "duration":
      return (
        durationOf(value) ??
        new Mismatch("a duration with its unit, such as 90s, 30m or 1h30m, of at most 24 days")
      );
  }
}

function durationOf(value: unknown): number | undefined {
  const spelt = isText(value)
    ? value
        .trim()
        .toLowerCase()
        .replace(/msecs?/, "ms")
    : "";
  const ms = typeof value === "number" ? value : WITH_UNITS.test(spelt) ? parseDuration(spelt) : undefined;
  return ms && ms > 0 && ms <= MAX_DURATION_MS ? ms : undefined;
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}
