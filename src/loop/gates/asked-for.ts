import { escapeRegExp } from "../../shell/regexp.ts";

const EDITS = /\b(change|update|edit|modify|extend|rewrite|replace|switch|point)\s+(the\s+)?$/i;
const RUNS =
  /(\b(node|tsx|(ba)?sh|python3?|ruby|run|runs|running|pass|passes)\s+(-\S+\s+|the\s+)*|运行\s*|執行\s*)$/i;
const FORBIDS =
  /(\b(not|never|without|leave|keep)\b|n['’]t\b)(\s+[\w,./-]+){0,4}\s*$|(不要|不得|不能|勿|禁止)[^，。；]*$/i;
const MUST_HOLD =
  /^\s*((must|should|will|still|to|is|stays?|remains?|be)\s+)*(pass(es)?|succeeds?|fails?|green|unchanged|untouched|not)\b|^\s*(必须|必須)?(通过|通過)/i;

/**
 * Whether a task's description names a script as something to change. "Make check.sh pass" and "do not
 * touch check.sh" do not. `names` are what the script is called, and `commands` are ways to run it.
 */
export function asksToChange(
  description: string,
  names: readonly string[],
  commands: readonly string[],
): boolean {
  const text = description.replaceAll(/[`"*]|\B'|'\B/g, "");
  const mentions = (phrases: readonly string[]): string[] =>
    phrases.flatMap((phrase) => leadsTo(phrase, text));
  return (
    mentions(names).some((before) => !RUNS.test(before)) ||
    mentions(commands).some((before) => EDITS.test(before))
  );
}

/** The words before each mention of the phrase that leaves it open to change. */
function leadsTo(phrase: string, text: string): string[] {
  return [
    ...text.matchAll(new RegExp(`(?<![\\w./-])${escapeRegExp(phrase)}(?![\\w/:-]\\w|\\w|\\.\\w)`, "g")),
  ].flatMap(({ index }) => {
    const before = text.slice(Math.max(index - 80, 0), index).replace(/^[^]*(\n|[.;] )/, "");
    const after = text.slice(index + phrase.length, index + phrase.length + 80);
    return FORBIDS.test(before) || MUST_HOLD.test(after) ? [] : [before];
  });
}
