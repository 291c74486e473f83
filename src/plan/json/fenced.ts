import { descendantsOf, outlineOf } from "../markdown/outline.ts";
import { boundedContext } from "../reading.ts";
import { Source } from "../source.ts";
import { type JsonReading, readJson } from "./read.ts";

/** Unlike `status` or `done`, these keys are seldom in a sample of data. */
const TASK_KEY = /"passes" ?: ?(?:true|false)|"acceptance_?[cC]riteria" ?: ?\[/;

/** The tasks that a Markdown plan lists as JSON in its fences, with the prose around them as their context. */
export function readFencedJson(source: Source): JsonReading | undefined {
  if (!TASK_KEY.test(source.text)) return undefined;
  const fences = descendantsOf(outlineOf(source)).filter(
    ({ info = "", text }) => /^jsonc?$/i.test(info) && TASK_KEY.test(text),
  );
  if (fences.length === 0) return undefined;
  // The fences become one list in which every value keeps its offset, so that ticks land in the file itself.
  let [list, prose, done] = ["", "", 0];
  for (const { start, end } of fences) {
    const gap = source.text.slice(list.length, source.offsetOf(start + 1)).replaceAll(/[^\r\n]/g, " ");
    list += gap.replace(" ", list ? "," : "[");
    list += source.text.slice(list.length, source.offsetOf(end - 1));
    prose += `${source.lines.slice(done, start).join("\n")}\n`;
    done = end;
  }
  const context = boundedContext(prose + source.lines.slice(done).join("\n"));
  return { ...readJson(new Source(`${list}]`, source.label)), context, isFenced: true };
}
