/** Words that turn the sentence before a tag into talk about the tag. */
const TALK_ABOUT =
  /\b(not|never|cannot|will|would|shall|should|must|when|until|once|if|unless|yet|asked|told|supposed)\b|n['’]t\b|['’]ll\b|\b(no|without|is|the|to \w+|before \w+)\W*$|不|没|沒|未|才|如果|将|將|之[前后後]/i;
const OPENING_QUOTE = /(^|[\s:：,，])["']\s*$|[“‘「『«`]\s*$/;
/** Markup for code and comments, and the reasoning that local models put in their replies. */
const ASIDE = /<(think|thinking|code|pre)>[^]*?<\/\1>|<!--[^]*?-->/g;
const DECORATION = /^(?:[\s*_#.!。！]|\p{Extended_Pictographic}|\uFE0F)*$/u;
/** Stands for the tag, so that nothing in the phrase is taken for markup. */
const TAG = "\uFFFC";
/** Stands for text in which no tag counts. */
const MUTED = "¶";

export function promiseTag(phrase: string): string {
  return `<promise>${phrase}</promise>`;
}

/** Whether the reply states the promise: alone on a line or at its close, and outside code and quotes. */
export function givesPromise(reply: string, phrase: string): boolean {
  const lines = prose(reply.replaceAll(TAG, MUTED).replaceAll(promiseTag(phrase), TAG))
    .map((line) => line.trim())
    .filter(Boolean);
  return lines.some((line, index) => {
    const at = line.lastIndexOf(TAG);
    if (at === -1 || !DECORATION.test(line.slice(at + TAG.length))) return false;
    const before = line.slice(0, at);
    if (!DECORATION.test(before)) return index === lines.length - 1 && !leadsToMention(before);
    const above = lines[index - 1] ?? "";
    return !(/[:：“「]$/.test(above) && leadsToMention(above));
  });
}

function leadsToMention(text: string): boolean {
  return OPENING_QUOTE.test(text) || TALK_ABOUT.test(text.split(/[.!?]\s|[。！？]/).at(-1) ?? "");
}

/** The lines, with those of code, block quotes and asides muted. */
function prose(reply: string): string[] {
  let fence = "";
  const lines = reply.split(/\r?\n/).map((line) => {
    const mark = /^\s*(?:[-*] |\d+\. )?(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1] ?? "";
    const inCode = fence !== "";
    if (!inCode) fence = mark;
    else if (mark.startsWith(fence) && line.trim() === mark) fence = "";
    return inCode || mark || /^(\s*>| {4}\s*\S|\t\s*\S)/.test(line)
      ? MUTED
      : line.replaceAll(/`[^`]*`/g, MUTED);
  });
  return lines.join("\n").replaceAll(ASIDE, `\n${MUTED}\n`).split("\n");
}
