import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

/** A command that is offered ends its line. A break in it would make a copy of it run as two. */
const COMMAND = /(?<=: )(copilot-ralph|git) .*/;
const GLUE = "\u00A0";
const MIN_ROOM = 20;

/** Breaks long lines between words, and keeps their indent. */
export function wrapped(text: string, columns: number): string {
  return text
    .split("\n")
    .flatMap((line) => broken(line, columns))
    .join("\n");
}

function broken(line: string, columns: number): string[] {
  const indent = line.slice(0, line.length - line.trimStart().length);
  const room = columns - indent.length;
  if (room < MIN_ROOM || stringWidth(line) <= columns) return [line];
  const glued = line.replace(COMMAND, (command) => command.replaceAll(" ", GLUE));
  return wrapAnsi(glued, room)
    .split("\n")
    .filter(Boolean)
    .map((piece) => indent + piece.replaceAll(GLUE, " "));
}
