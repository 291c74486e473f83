/** Telling commands from the sentences that people write in their place. */

const PROGRAM =
  /^(?:\w+=\S* )*(?:\.{1,2}\/\S+|(?:npm|npx|pnpm|yarn|bunx?|deno|node|python3?|pip3?|uv|poetry|go|cargo|just|mvn|gradle|dotnet|bundle|composer|php|ruby|mix|swift|flutter|dart|bash|sh|test|grep|rg|git|docker|curl|cd|cmake|terraform|ruff|mypy|eslint|diff|ls|rm|cp|mv|mkdir|chmod|echo|sudo|zig|bazel|xcodebuild|sbt|rake|nx|turbo|conda|pipenv|pdm|hatch|kubectl|helm|openspec) |(?:make|pytest|tsc|jest|vitest|mocha|rspec|tox|ctest)(?: |$))/;
const OPENS_AS_PROSE =
  /^(?:(?!Rscript)[A-Z][a-z]+(?:[-:,]\w*)?(?: |$)|[A-Z/]{2,}(?: |$)|[^\p{ASCII}]|[-*] |\d+[.)] |(?:verify|check|click|visit|ensure|confirm|navigate|should|manual(?:ly)?|then|run|see|all|tests|none|n\/a)(?: |$))/u;
const PROSE_WORD =
  /(?<= )(?:the|is|are|to|with|without|that|it|as|and|sure|should|must|through|manually|green|pass(?:es)?|succeeds|returns|shows|prints|exits|compiles|builds|works|looks|[-=]>|→|\.{3}|\P{ASCII}+)[.,]?(?= |$)/u;
/** Their arguments are often words. */
const TAKES_WORDS = /(?:^|[ (])(?:echo|printf|grep|rg) [^|;&]*/g;
const PLACEHOLDER = /(?:^|[\s=/])<[a-z][\w -]*\w>| \[[a-z]+\](?: |$)|[ /]\{[a-z_]+\}|path\/to\//i;
const DOUBTS_SUCCESS =
  /(?<!\b(?:no|without|zero|0) (?:\w+ )?)\b(?:fail|errors?\b)|\b(?:non-?zero|exits? (?:with )?(?:code )?[1-9]|nothing|(?:no|0|zero) (?:match|result|output|hit)|empty|reject|refus|throws|do not|don't|never|not needed|optional|manual)|(?<![无無不])(?:失[败敗]|[报報][错錯])|[无無](?:输出|輸出|结果|結果)|手[动動]/i;

export function startsWithProgram(text: string): boolean {
  return PROGRAM.test(text);
}

/** Whether text that a shell would accept is a sentence, or a pattern with blanks to fill in. */
export function isProse(text: string): boolean {
  const line = text
    .split("\n", 1)
    .join()
    .replaceAll(/"[^"]*"|'[^']*'/g, "_")
    .replace(/ #.*/, "");
  if (OPENS_AS_PROSE.test(line) || PLACEHOLDER.test(line)) return true;
  return PROSE_WORD.test(line.replaceAll(TAKES_WORDS, " ")) || (!PROGRAM.test(line) && isPlainWords(line, 4));
}

/** Whether a line with no backticks reads as a sentence, in any language. */
export function isSentence(line: string): boolean {
  return isProse(line) || /[^ ./][.。]$/.test(line) || isPlainWords(line, 5);
}

/** Whether the words around a command say that it should fail, or is not always to be run. */
export function doubtsSuccess(words: string): boolean {
  return DOUBTS_SUCCESS.test(words);
}

function isPlainWords(line: string, fewest: number): boolean {
  return /^[\p{L} ,.]+$/u.test(line) && !/\.\S/.test(line) && line.split(" ").length >= fewest;
}
