import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

/** A command that is offered ends its line. A break in it would make a copy of it run as two. */
const COMMAND = /(?<=: )(copilot-ralph|git) .*/;
const GLUE = "\u00A0";
const MIN_ROOM = 20;

/** Puts `text` beside `lead`, and each further line under its start. Lines break between words to fit `columns`. */
export function wrapped(lead: string, text: string, columns = Infinity): string {
  const margin = " ".repeat(stringWidth(lead));
  return text
    .split("\n")
    .flatMap((line) => broken(line, columns - margin.length))
    .map((line, index) => (index === 0 ? lead : line && margin) + line)
    .join("\n");
}

function broken(line: string, columns: number): string[] {
  const indent = line.slice(0, line.length - line.trimStart().length);
  const room = columns - indent.length;
  if (room < MIN_ROOM || room === Infinity || stringWidth(line) <= columns) return [line];
  const glued = line.replace(COMMAND, (command) => command.replaceAll(" ", GLUE));
  return wrapAnsi(glued, room)
    .split("\n")
    .filter(Boolean)
    .map((piece) => indent + piece.replaceAll(GLUE, " "));
}
