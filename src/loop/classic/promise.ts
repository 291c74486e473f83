/** Words that turn the sentence before a tag into talk about the tag. */
const TALK_ABOUT =
  /\b(not|never|cannot|will|would|shall|should|must|when|until|once|if|unless|before|after|yet)\b|n['’]t\b|['’]ll\b|不|没|沒|未|才|如果|将|將|之[前后後]/i;
const OPENING_QUOTE = /["'“‘「『«]\s*$/;

export function promiseTag(phrase: string): string {
  return `<promise>${phrase}</promise>`;
}

/** Whether the reply states the promise: alone on a line or at its close, and outside code and quotes. */
export function givesPromise(reply: string, phrase: string): boolean {
  const tag = promiseTag(phrase);
  const lines = prose(reply).map((line) => line.trim());
  const isBare = (rest: string): boolean => /^[\s*_.!。！]*$/.test(rest);
  if (lines.some((line) => line.includes(tag) && isBare(line.replace(tag, "")))) return true;

  const last = lines.findLast(Boolean) ?? "";
  const at = last.lastIndexOf(tag);
  if (at === -1 || !isBare(last.slice(at + tag.length))) return false;
  const before = last.slice(0, at);
  const sentence = before.split(/[.!?]\s|[。！？]/).at(-1) ?? "";
  return !OPENING_QUOTE.test(before) && !TALK_ABOUT.test(sentence);
}

/** The lines, with those of code and block quotes replaced by a mark that no tag can match. */
function prose(reply: string): string[] {
  let fence = "";
  return reply.split(/\r?\n/).map((line) => {
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1] ?? "";
    const inCode = fence !== "";
    if (!inCode) fence = mark;
    else if (mark.startsWith(fence)) fence = "";
    return inCode || mark || /^(\s*>| {4}\s*\S|\t\s*\S)/.test(line) ? "¶" : line;
  });
}
