/** Code, quotations and headings: a question mark in these asks the reader nothing. */
const NOT_SPOKEN = /```[^]*?(```|$(?![^]))|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|「[^」\n]*」|^\s*[#>].*/gm;
/** A question mark that ends a sentence, unlike those of `a?.b`, `a ?? b` and `/users?id=1`. */
const QUESTION_END = /(?<=(?<![\s?])[?][*_)]*)(?=\s|$)|(?<=[？؟])|(?<=\p{L}\s[?])$/mu;
const ADDRESSED = /\b(I|we|you|your|should|shall|which)\b|[我你您请請哪]/i;
const OPTION = /^\s*([-*•]|\w[.)])\s.*/gm;
/** Said after finished work, and needing no answer. */
const COURTESY =
  /\b(any|some)thing else\b|\bany (other|further|more)\b|^\W*((would you like|do you want|want) me to|(shall|should|may|can) I (proceed|continue|go ahead))(?!.*\bor\b)|[还還]有(什[么麼]|其[他它])/i;
/** A question that waits for an answer comes near the end. */
const LAST_CHARS = 3000;

/** Whether a model's prose waits for an answer: it closes with a question, or puts one to the reader. */
export function asksQuestion(prose: string): boolean {
  const parts = `${prose.replaceAll(NOT_SPOKEN, "_").slice(-LAST_CHARS)}\n`.split(QUESTION_END);
  const closes = parts.pop()?.replaceAll(OPTION, "").trim() === "";
  return parts.some((part, at) => {
    const question = part.split(/[.!]\s|[。！\n]/).at(-1) ?? "";
    return !COURTESY.test(question) && (ADDRESSED.test(question) || (closes && at === parts.length - 1));
  });
}
