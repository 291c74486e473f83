// How the Coordinator reads a message. No model does.
import type { Target } from "../board/choose.ts";
import type { ShownPlan } from "../board/project.ts";

type Plans = readonly Pick<ShownPlan, "label" | "path" | "tasks">[];

const STARTS = ["start", "resume", "run"];
const NEEDS_TASK = ["skip", "retry", "until", "split"];
/** Words that may follow "start" without asking for less than the whole plan. */
const FILLER = /^(?:(?:the|ralph|loop|plan|it|all|everything|now|again|please|on)(?:[\s,.!]+|$))*/i;

/** After its verb, a message may name a plan, or a task and then some text. Undefined when it is not understood. */
export function targetIn(verb: string, words: string, plans: Plans): Target | undefined {
  if (verb === "answer") return { text: words || undefined };
  const [, first = "", text] = /^([^\s:,]*)[\s:,]*(.+)?$/s.exec(words) ?? [];
  const isTask = plans.some(({ tasks }) =>
    tasks.some(({ task }) => task.id.toLowerCase() === first.toLowerCase()),
  );
  if (isTask || NEEDS_TASK.includes(verb) || (STARTS.includes(verb) && /\d$/.test(first)))
    return { task: first || undefined, text };
  if (verb === "hint") return { text: words || undefined };

  const labelled = plans.find(({ label }) => label === words)?.path;
  if (labelled || !STARTS.includes(verb)) return { plan: labelled ?? /\S+\.(?:md|json)\b/i.exec(words)?.[0] };
  const [, plan] = /(?:^|\s)(\S+\.(?:md|json))[.!]?$/i.exec(words) ?? [];
  const rest = plan ? words.slice(0, words.lastIndexOf(plan)) : words;
  return rest.replace(FILLER, "") === "" ? { plan } : undefined;
}
