import { canonical, ordinalOf, stemOf } from "../ids.ts";
import { isPhaseName, sectionNamed } from "../labels.ts";
import { resemble, slugOf } from "../titles.ts";
import type { Candidate } from "./candidates.ts";
import { EVIDENCE } from "./evidence.ts";

/** A checklist, table or log that names the tasks again gives their status, and no further task. */
export function withEchoesFolded(candidates: Candidate[]): Candidate[] {
  const [byId, byTitle] = [new Map<string, Candidate>(), new Map<string, Candidate>()];
  const phases = new Set(candidates.map(({ group }) => group && ordinalOf(group.head.title)));
  const echoes = new Set(candidates.filter((each) => sumsUpPhase(each, phases)));
  const named = candidates.filter(({ evidence }) => evidence !== "phase");
  for (const candidate of named.toSorted((a, b) => strength(a) - strength(b) || rank(a) - rank(b))) {
    const [id, title] = [canonical(candidate.head.id ?? ""), slugOf(candidate.head.title)];
    const namesakes = [byId.get(id), byId.get(`task${id}`), byTitle.get(title)];
    const owner = namesakes.find((namesake) => namesake && repeats(candidate, namesake));
    if (owner) {
      owner.echoes.push(candidate);
      echoes.add(candidate);
    } else {
      if (id !== "" && !byId.has(id)) byId.set(id, candidate);
      if (title !== "" && !byTitle.has(title)) byTitle.set(title, candidate);
    }
  }
  return candidates.filter((candidate) => !echoes.has(candidate));
}

function sumsUpPhase({ head, group }: Candidate, phases: Set<string | undefined>): boolean {
  const ordinal = !group && head.id === undefined && isPhaseName(head.title) && ordinalOf(head.title);
  return typeof ordinal === "string" && phases.has(ordinal);
}

function repeats(candidate: Candidate, owner: Candidate): boolean {
  const [id, ownersId] = [canonical(candidate.head.id ?? ""), canonical(owner.head.id ?? "")];
  const isSameId = id === ownersId && stemOf(id) !== "";
  const [title, ownersTitle] = [slugOf(candidate.head.title), slugOf(owner.head.title)];
  if (rank(owner) < rank(candidate)) {
    if (id === "") return strength(owner) === 0 && !candidate.group;
    return isSameId || (ownersId.endsWith(id) && resemble(candidate.head.title, owner.head.title));
  }
  // In the same form, it must stand apart from the tasks. Each phase may well have its own "Task 1: Write tests".
  if (!isSameId || rank(owner) > rank(candidate) || candidate.parent === owner.parent) return false;
  const isUnderDone = sectionNamed(candidate.parent.text) === "done";
  const isInTwoPhases = isPhaseName(candidate.parent.text) && isPhaseName(owner.parent.text);
  const isAlike = title === ownersTitle || candidate.block.kind === "row";
  return isUnderDone || candidate.within === "aside" || (isAlike && !isInTwoPhases);
}

function strength({ evidence }: Candidate): number {
  return EVIDENCE.indexOf(evidence === "story" ? "id" : evidence);
}

/** The fuller form holds the task. */
function rank({ block }: Candidate): number {
  return ["section", "item", "row"].indexOf(block.kind);
}
