import * as vscode from "vscode";
import { wordDoing, wordState } from "../../app/wording/activity.ts";
import { choosePlan, type Target } from "../board/choose.ts";
import type { ShownPlan } from "../board/project.ts";
import { isLoop, type WatchedRun } from "../board/watched-run.ts";
import { button, startButton } from "../messages.ts";
import { answer } from "../questions/answer.ts";
import type { Ralph } from "../ralph.ts";
import type { Request } from "../runs/launch.ts";
import { splitTask } from "../runs/planning.ts";
import { reviewFeature, runTask, startLoop } from "../runs/start.ts";
import { hint, pause, retry, skip, stop } from "../runs/steer.ts";
import { isOpen, nameOf } from "../tasks.ts";
import { targetIn } from "./message.ts";
import { ask, narrate, type Turn } from "./narrate.ts";
import { MAX_LISTED, type Reply } from "./reply.ts";

type Verb = (ralph: Ralph, request: Request) => Promise<WatchedRun | string | undefined>;

/** Each works as a slash command, and as a message's first word. No model reads the message. */
const VERBS = new Map<string, Verb>([
  ["start", startOrJoin],
  ["resume", startOrJoin],
  ["run", startOrJoin],
  ["until", (ralph, request) => runTask(ralph, request, "until")],
  ["pause", pause],
  ["stop", stop],
  ["skip", skip],
  ["retry", (ralph, request) => retry(ralph, { ...request, text: request.text ?? "" })],
  ["hint", hint],
  ["answer", answer],
  ["split", splitTask],
  ["review", reviewFeature],
]);

export async function coordinator(ralph: Ralph, turn: Turn): Promise<undefined> {
  const { request, reply } = turn;
  const message = `${request.command ?? ""} ${request.prompt}`.trim();
  const [, word = "", rest = ""] = /^(\w*)\W?\s*(.*)$/s.exec(message) ?? [];
  const name = word.toLowerCase();
  await ralph.board.refresh();
  const verb = VERBS.get(name);
  const target = verb && targetIn(name, rest, ralph.board.plans);
  const result = target && (await verb(ralph, { ...target, model: request.model }));

  if (typeof result === "object") {
    if (isLoop(result))
      reply.say(vscode.l10n.t("You can keep working. The loop goes on if you leave this chat."));
    for (const asked of result.state.questions.values()) ask(result, asked, reply);
    await narrate(ralph, result, turn);
    return;
  }
  if (target) reply.say(result ?? vscode.l10n.t("Answered."));
  else if (message && name !== "status") await takeAsAnswer(ralph, message, reply);
  else await showStatus(ralph, reply);

  const loop = ralph.board.runs.find(isLoop);
  // This message ended the response that followed the loop.
  if (loop) await narrate(ralph, loop, turn);
  else if (name === "stop" || name === "pause") reply.buttons([startButton("ralph.startInChat")]);
}

/** Words that are no command answer a model's question, if only that waits. They never approve or retry anything. */
async function takeAsAnswer(ralph: Ralph, text: string, reply: Reply): Promise<void> {
  const [question, another] = ralph.board.questions;
  if (question?.asked.kind === "model" && !another) {
    await answer(ralph, { question: question.ref, text });
    return reply.say(vscode.l10n.t("Taken as your answer to: {0}", question.text));
  }
  const commands = ["status", ...VERBS.keys()].join(", ");
  reply.say(vscode.l10n.t("Nothing was done with that message. The commands are: {0}.", commands), "warning");
  if (question) reply.say(vscode.l10n.t("To answer a question, use its buttons or /answer."));
  await showStatus(ralph, reply);
}

/** A button in chat starts its run by a message, so that the chat shows how it goes. */
export async function sendToCoordinator(
  { board }: Ralph,
  verb: "start" | "review",
  target: Target,
): Promise<void> {
  const { label } = await choosePlan(board, target);
  await vscode.commands.executeCommand("workbench.action.chat.open", {
    query: `@RalphCoordinator /${verb} ${label}`,
  });
}

async function startOrJoin(ralph: Ralph, request: Request): Promise<WatchedRun> {
  if (request.task) return runTask(ralph, request, "task");
  const { project, path, run } = await choosePlan(ralph.board, request);
  return (run && project.loop) ?? startLoop(ralph, { ...request, plan: path });
}

async function showStatus({ board }: Ralph, reply: Reply): Promise<void> {
  const plans = board.plans.length > 0 ? board.plans : [await choosePlan(board, {})];
  for (const shown of plans) showPlan(shown, reply);
  for (const { run, asked } of board.questions) ask(run, asked, reply);
}

function showPlan({ label, closed, tasks, run, path }: ShownPlan, reply: Reply): void {
  const open = tasks.filter(isOpen);
  // Only the beginning of a long list is shown, so what is under way or blocked leads it.
  const listed =
    tasks.length > MAX_LISTED
      ? open.toSorted((one, other) => Number(one.state === "pending") - Number(other.state === "pending"))
      : tasks;
  const lines = listed.map(({ task, state, activity }) => {
    const more = state === "blocked" ? task.blocker : run && activity && wordDoing(activity);
    return [nameOf(task), wordState(state), more].filter(Boolean).join(" · ");
  });
  const steering = [
    button(vscode.l10n.t("Pause"), "ralph.pause", { plan: path }),
    button(vscode.l10n.t("Stop Loop"), "ralph.stop"),
  ];
  reply.heading(vscode.l10n.t("{0}: {1} of {2} done", label, closed, tasks.length));
  reply.list(lines);
  if (run) reply.buttons(steering);
  else if (open.length > 0) reply.buttons([startButton("ralph.startInChat", path)]);
}
