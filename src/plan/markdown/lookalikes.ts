/** A description may hold a line such as `- state: closed`, which is about an order or a ticket and not the task. */
import type { Block } from "./outline.ts";

const SAMPLE =
  /example|sample|expected|output|response|payload|schema|model|fields|[示範]例|例如|[输輸]出|返回/i;
/** Headings and captions over what is known of the task itself. */
export const RECORD =
  /^\W*(?:meta\w*|details|info|tracking|status|progress|result|outcome|completion|notes)\W*$/i;
/** With no emphasis, these are more often keys of data than labels. */
const KEY = /^(?:state|(?:is )?(?:done|completed?)) ?(?:[:：](?! *\d)|$)/i;

/** Only work is in these states. */
const STATE_OF_WORK = /^state ?[:：] *(?:done|pending|to ?do|not started|in.progress|blocked|skipped)\b/i;

/** Whether a block announces what follows it as the subject of the work: "The page shows:". */
export function announces({ kind, text }: Block): boolean {
  if (kind === "item") return /[^\d*][:：]$/.test(text);
  return SAMPLE.test(text) || (kind === "line" && !text.startsWith("**") && !RECORD.test(text));
}

/** The children of a block that cannot be trusted to tell its status, whatever they say. */
export function describingIn(parent: Block): Set<Block> {
  const describing = new Set<Block>();
  let lead = parent.kind === "item" && announces(parent) ? parent : undefined;
  let [previous, followsProse] = [parent, parent.text.startsWith("[")];
  for (const block of parent.children) {
    const { kind, text, start } = block;
    const carriesOn = kind === previous.kind && (kind !== "line" || start === previous.end);
    if (kind === "section" || (previous !== lead && !carriesOn)) lead = undefined;
    const isData =
      followsProse && (kind === "item" || kind === "row") && /^[a-z]/.test(block.cells?.[0] ?? text);
    if (lead || isData || isKey(block, parent) || kind === "code" || kind === "verbatim")
      describing.add(block);
    if (kind === "line" && /[:：]\**$/.test(text)) lead = announces(block) ? block : undefined;
    followsProse ||= kind === "line" && !/^[^:：]{1,40}[:：]/.test(text);
    previous = block;
  }
  return describing;
}

/** A flag right below the title is the task's own. */
function isKey(block: Block, parent: Block): boolean {
  const isOwnFlag = block === parent.children[0] && block.kind !== "section" && !/^state/i.test(block.text);
  return KEY.test(block.text) && !STATE_OF_WORK.test(block.text) && !isOwnFlag;
}
