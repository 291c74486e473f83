import type { Assignment, Briefing } from "../../agent/assignment.ts";
import { fenced, joined } from "../../plan/markdown/pieces.ts";
import { clip } from "../../shell/clip.ts";
import { excerpt } from "../../shell/excerpt.ts";
import { instructionsFor } from "../project/instructions.ts";
import { section } from "../prompt-parts.ts";
import type { CheckResult } from "../run/events.ts";
import type { Run } from "../run/run.ts";
import { promiseTag } from "./promise.ts";

const MAX_RECAP_CHARS = 1500;
const MAX_RECAP_FILES = 30;
const MAX_CHECK_CHARS = 6000;

const INSTRUCTIONS = `You work on the user's request in a loop, in their own folder. Each iteration may start with no memory, so look at the files to see what is done, then do the next part and check it. Nobody can answer questions. End each iteration with a short account of what you did and what is left.`;

const HOW_TO_END = `When all of the request is done, and you have seen it work, end your reply with this on a line of its own:
${promiseTag("{{PROMISE}}")}
Never write it before then, not even to get out of the loop.`;

export interface LastWords {
  reply: string;
  /** Why the model was stopped before it replied. */
  cutShort?: string;
}

export interface Iteration extends LastWords {
  changed: string[];
  red?: CheckResult | undefined;
}

/** A system prompt that replaces ours may not name the promise, and then the brief does. */
export function promptFor(
  { settings }: Run,
  systemPrompt: string | undefined,
  brief: string,
): Pick<Assignment<never>, "instructions"> & Briefing {
  const { cwd, promise, systemPromptMode } = settings;
  const filled = (template: string): string => template.replaceAll("{{PROMISE}}", () => promise);
  if (systemPromptMode === "replace" && systemPrompt !== undefined) {
    const instructions = filled(systemPrompt);
    const knowsPromise = joined([instructions, brief]).includes(promise);
    return {
      instructions: () => instructions,
      brief: () => joined([brief, !knowsPromise && filled(HOW_TO_END)]),
    };
  }
  const role = { instructions: joined([INSTRUCTIONS, HOW_TO_END, systemPrompt]) };
  return {
    instructions: (room) => filled(instructionsFor(role, { root: cwd, cwd }, room)),
    brief: () => brief,
  };
}

export function recapOf({ state, settings }: Run, last: Iteration | undefined): string {
  const title = `Iteration ${state.iteration + 1}${settings.maxIterations ? ` of ${settings.maxIterations}` : ""}`;
  if (!last) return section(title, "This is the first.");
  const { reply, cutShort, changed, red } = last;
  return section(
    title,
    joined([
      changed.length > 0
        ? `The last one changed: ${changed.slice(0, MAX_RECAP_FILES).join(", ")}`
        : "The last one changed no file.",
      reply &&
        `It ended by saying:\n${fenced(clip(reply.replaceAll(promiseTag(settings.promise), ""), MAX_RECAP_CHARS))}`,
      cutShort && `It was stopped. ${cutShort}`,
      red && stillRed(red),
    ]),
  );
}

export function stillRed({ command, output }: CheckResult): string {
  return `The promise was given, but \`${command}\` fails:\n${fenced(excerpt(output, MAX_CHECK_CHARS))}`;
}
