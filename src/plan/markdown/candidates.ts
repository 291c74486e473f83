import { isCode } from "../labels.ts";
import { requireWithin } from "../limits.ts";
import type { Source } from "../source.ts";
import { isCaption } from "./blocks.ts";
import { EVIDENCE, type Evidence, evidenceFor, type Subject } from "./evidence.ts";
import { type Parts, partsOf } from "./fields.ts";
import { headsNextItem, isGroup } from "./groups.ts";
import { type Head, headOf, nameOf } from "./head.ts";
import { kinOfTasks } from "./kin.ts";
import type { Block } from "./outline.ts";
import { holds, type Place, placeUnder } from "./place.ts";

export interface Candidate extends Subject {
  evidence: Evidence;
  /** Lines elsewhere that list the same task, as a summary checklist does. */
  echoes: Candidate[];
  /** The outermost candidate that gave way to this one and its fellows. */
  group?: Candidate;
}

/** A picture before a numbered heading. Coloured dots are priorities, and the others left out tell a status. */
const ORNAMENT = /^(?![✅✔☑⬜⏳⛔⏭❌⚪🔲🔄🚧🔴🔵🟠🟡🟢])\p{Extended_Pictographic}.{0,12}\d/u;

export function isGuess({ evidence }: Candidate): boolean {
  return EVIDENCE.indexOf(evidence) > EVIDENCE.indexOf("fields");
}

/** Every block that may be a task, in file order. None lies inside another. */
export function candidatesIn(root: Block, source: Source): Candidate[] {
  const kin = kinOfTasks(root);

  function among(blocks: Block[], place: Place): Candidate[] {
    const found: Candidate[] = [];
    const headings = headingsAmong(blocks, place, source);
    let { within } = place;
    for (const [index, block] of blocks.entries()) {
      // A line such as `**Open questions:**` heads what follows it, as a heading would.
      if (block.kind === "line" && isCaption(block)) within = holds(block.text) ?? place.within;
      if (block.kind !== "section" && block.kind !== "item" && block.kind !== "row") continue;
      const subject = headings.get(block) ?? subjectOf(block, { ...place, within }, source);
      subject.isKin = kin.has(block);
      const some = consider(subject);
      found.push(...some.filter((candidate) => !headsNextItem(candidate, blocks[index + 1])));
      // Not every candidate is a task, but twice the limit is past doubt, and stopping here keeps the refusal quick.
      requireWithin("tasks", found.length / 2, source.label);
    }
    return found;
  }

  function consider(subject: Subject): Candidate[] {
    const evidence = evidenceFor(subject);
    const rest =
      subject.block.kind === "section" && !evidence ? outsideCriteria(subject) : subject.parts.prose;
    const inner = rest.some(({ kind }) => kind !== "line")
      ? among(rest, placeUnder(subject, evidence === "id", source))
      : [];
    if (!evidence) return inner;
    const self = { evidence, echoes: [], ...subject };
    if (!isGroup(self, inner)) return [self];
    for (const each of inner) each.group = self;
    return inner;
  }

  return among(root.children, { parent: root });
}

export function subjectOf(block: Block, place: Place, source: Source): Subject {
  const parts = partsOf(block);
  return { block, head: withLabelledId(headOf(block, source), block, parts), parts, ...place };
}

/** Headings are read together. After "🚀 Phase 1", the tick in "✅ Phase 2" is one more picture. */
function headingsAmong(blocks: Block[], place: Place, source: Source): Map<Block, Subject> {
  const headings = blocks
    .filter(({ kind }) => kind === "section")
    .map((block) => subjectOf(block, place, source));
  const ornamented = headings.findIndex(({ block }) => !/^\w/.test(block.text) && ORNAMENT.test(block.text));
  for (const { block, head } of ornamented < 0 ? [] : headings.slice(ornamented)) {
    if (block.text.startsWith("✅") && !isCode(head.id)) head.signs = [];
  }
  const isAmongMarked = headings.some(({ head }) => head.signs.length > 0 && /^\d/.test(head.id ?? ""));
  return new Map(headings.map((heading) => [heading.block, Object.assign(heading, { isAmongMarked })]));
}

function withLabelledId(head: Head, block: Block, { fields }: Parts): Head {
  const label = fields.find(({ field }) => field === "id");
  if (!label) return head;
  const named = nameOf(label.value);
  const id = named.id ?? /[\p{L}\p{N}][\p{L}\p{N}_.-]*/u.exec(label.value)?.[0];
  return label.block.start === block.start
    ? { ...head, id, title: named.id ? named.title : "" }
    : { ...head, id };
}

/** A heading such as Verification may hold tasks, while the boxes under a criteria label never are. */
function outsideCriteria({ block, parts }: Subject): Block[] {
  const criteria = new Set(parts.fields.flatMap(({ field, body }) => (field === "criteria" ? body : [])));
  return block.children.filter((child) => !criteria.has(child));
}
