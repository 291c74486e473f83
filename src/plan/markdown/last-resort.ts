import { ordinalOf, stemOf } from "../ids.ts";
import { isCode, isPlaceholder, isReferenceName, isWorkName, sectionNamed } from "../labels.ts";
import type { Source } from "../source.ts";
import { type Candidate, subjectOf } from "./candidates.ts";
import { BOX } from "./head.ts";
import { type Block, sectionsOf } from "./outline.ts";

/** What a person would work through in a document where nothing is written as a task. */
export function lastResort(root: Block, source: Source): Candidate[] {
  const sections = sectionsOf(root);
  const isPlan = isWorkName(sections.find(({ level }) => level === 1)?.text ?? "");
  const lists = sections.map((parent) =>
    parent.children.map((block): Candidate => {
      const place = { parent, isFinished: sectionNamed(parent.text) === "done" };
      return { ...subjectOf(block, place, source), evidence: "shape", echoes: [] };
    }),
  );
  const all = lists.flat().toSorted((a, b) => a.block.start - b.block.start);
  const items = all.filter(({ block }) => block.kind === "item" && !isPlaceholder(block.text));
  const choices = [
    ...lists.map((list) => numberedHeadingsIn(list, isPlan)).toSorted((a, b) => b.length - a.length),
    listsOfWork(items),
    isPlan ? listsWithBadges(items) : [],
    all.filter(({ block, parent }) => block.kind === "row" && isWork(parent) && isCode(block.cells?.[0])),
    items.filter(({ block, parent }) => BOX.test(block.text) && !isReferenceName(parent.text)),
    isPlan ? items.filter(({ parent }) => parent.level === 1) : [],
  ];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** "Fix 1", "Fix 2" in any language, and in a plan also "1.", "2.", unless these number the parts of the document. */
function numberedHeadingsIn(siblings: Candidate[], isPlan: boolean): Candidate[] {
  const seriesOf = ({ head }: Candidate): string | undefined => {
    const name = head.id ?? ordinalOf(head.title);
    return name && stemOf(name).replace(/[一二三四五六七八九十]+/, "");
  };
  const numbered = siblings.filter((each) => each.block.kind === "section" && seriesOf(each) !== undefined);
  const [first, second] = numbered;
  if (!first || !second || seriesOf(first) !== seriesOf(second)) return [];
  const [word = "", { parent }] = [seriesOf(first), first];
  const isAside =
    isReferenceName(word) || isReferenceName(parent.text) || sectionNamed(parent.text) === "aside";
  const numbersDocument = numbered.some(({ block }) => sectionNamed(block.text) !== undefined);
  const isOfWork = word !== "" || isPlan || isWork(parent);
  return isOfWork && !isAside && !numbersDocument ? numbered.filter((each) => seriesOf(each) === word) : [];
}

/** A list of what is finished is no plan by itself. */
function listsOfWork(items: Candidate[]): Candidate[] {
  const listed = items.filter(({ parent, isFinished }) => isWork(parent) || isFinished);
  return listed.every(({ isFinished }) => isFinished) ? [] : listed;
}

function listsWithBadges(items: Candidate[]): Candidate[] {
  const marked = new Set(
    items.filter(({ head }) => head.signs[0]?.kind === "badge").map(({ parent }) => parent),
  );
  return items.filter(({ parent }) => marked.has(parent) && sectionNamed(parent.text) === undefined);
}

/** "P0 — Must have" ranks features, and is no list of work. */
function isWork({ level = 0, text }: Block): boolean {
  return level > 1 && isWorkName(text) && !/^\W*p\d/i.test(text) && sectionNamed(text) === undefined;
}
