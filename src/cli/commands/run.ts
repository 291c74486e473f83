import { dryRunOfPrompt } from "../../app/dry-run.ts";
import { modelSourceFrom } from "../../app/model-source.ts";
import { startPrompt } from "../../app/runs.ts";
import { showDryRun } from "../dry-run.ts";
import type { Invocation } from "../invocation.ts";
import { runInTerminal, settingsOf } from "../run-in-terminal.ts";
import { transcriptView } from "../terminal/views.ts";
import { typedPath, typedTextOrPath } from "../typed-path.ts";

const AFTER_LIMIT: Record<string, string[]> = {
  "limit-reached": ["The changes so far are in your folder. Run it again, or raise the limit."],
  "timed-out": ["The changes so far are in your folder. Run it again, or raise --timeout."],
};

export async function perform(typed: Invocation): Promise<number> {
  const invocation = normalised(typed);
  const { operand: prompt = "", flags, output } = invocation;
  const settings = settingsOf(invocation, "run");
  if (flags.dryRun)
    return showDryRun(output, await dryRunOfPrompt(settings, modelSourceFrom(flags, process.env), prompt));
  return runInTerminal(invocation, {
    start: (host) => startPrompt(settings, host, prompt),
    view: transcriptView(settings.maxIterations),
    nextSteps: ({ outcome }) =>
      outcome === "complete"
        ? ["Nothing was committed. Look over the changes in your folder."]
        : (AFTER_LIMIT[outcome] ?? []),
  });
}

/** A bare `--streaming` takes the prompt after it for its value, and scripts pass an unset variable as empty text. */
function normalised({ operand, flags, ...rest }: Invocation): Invocation {
  const isPromptInFlag = operand === undefined && !/^(true|false|undefined)$/i.test(String(flags.streaming));
  return {
    operand: typedTextOrPath(isPromptInFlag ? String(flags.streaming) : (operand ?? ""), flags),
    flags: {
      ...flags,
      streaming: isPromptInFlag || flags.streaming,
      sessionId: flags.sessionId || undefined,
      systemPrompt: flags.systemPrompt ? typedTextOrPath(flags.systemPrompt, flags) : undefined,
      systemPromptFile: flags.systemPromptFile ? typedPath(flags.systemPromptFile, flags) : undefined,
    },
    ...rest,
  };
}
