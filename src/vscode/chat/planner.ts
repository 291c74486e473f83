import * as vscode from "vscode";
import { answerIn, giveAnswer, type OpenQuestion, openQuestions } from "../../app/wording/open-questions.ts";
import type { Target } from "../board/choose.ts";
import type { WatchedRun } from "../board/watched-run.ts";
import { inertLine } from "../inert.ts";
import { button } from "../messages.ts";
import { noLongerOpen } from "../questions/answer.ts";
import type { Ralph } from "../ralph.ts";
import { planFeature } from "../runs/planning.ts";
import { narrate, type Turn } from "./narrate.ts";
import type { Reply } from "./reply.ts";

/** What a response leaves for the next message in its chat. */
interface ChatState {
  /** The path of the plan that this chat wrote. */
  plan?: string | undefined;
  /** The question that the response ended on. */
  question?: string | undefined;
}

/** A message answers the question that was just asked, else revises this chat's plan, else asks for a new one. */
export async function planner(ralph: Ralph, turn: Turn): Promise<ChatState> {
  const { request, context, reply } = turn;
  const chat = request.command === "new" ? {} : stateOf(context);
  const text = request.prompt.trim();
  const waiting = ralph.board.questions.find(({ ref }) => !request.command && ref === chat.question);
  if (waiting) {
    const clicked = waiting.choices.find(({ label }, index) => text === asMessage(label, index));
    const answer = answerIn(text, waiting, clicked);
    if (answer === undefined) return { ...chat, question: askInChat(waiting, reply) };
    const [next] = await Promise.all([
      followPlanner(ralph, waiting.run, turn, chat),
      giveAnswer(waiting, answer),
    ]);
    return next;
  }
  if (!text) {
    reply.say(
      vscode.l10n.t(
        "Describe a feature, such as: add a /health endpoint that returns status and a timestamp.",
      ),
    );
    return { plan: chat.plan };
  }
  const plan = ralph.board.plans.find(({ path }) => path === chat.plan)?.path;
  const revise = plan !== undefined || request.command === "revise";
  const run = await planFeature(
    ralph,
    { plan, text: text + attachmentsOf(request), model: request.model },
    { revise },
  );
  return followPlanner(ralph, run, turn, chat);
}

/** A click on a suggested answer sends it as a message, so that the Planner's work goes on in the chat. */
export async function answerInChat({ board }: Ralph, { question, text }: Target): Promise<void> {
  if (!board.questions.some(({ ref }) => ref === question)) throw noLongerOpen();
  await vscode.commands.executeCommand("workbench.action.chat.open", { query: `@RalphPlanner ${text}` });
}

/** The response ends at a question, since the user cannot send a message before it does. */
async function followPlanner(ralph: Ralph, run: WatchedRun, turn: Turn, chat: ChatState): Promise<ChatState> {
  run.inChat = true;
  turn.reply.progress(vscode.l10n.t("Planning"));
  await narrate(ralph, run, turn, ({ type }) => type === "question.asked");
  if (turn.token.isCancellationRequested) return { plan: chat.plan };
  run.inChat = false;
  const [question] = openQuestions([run]);
  const written = run.project.planOf(run.state)?.path;
  return {
    plan: run.state.outcome?.outcome === "complete" ? written : chat.plan,
    question: question && askInChat(question, turn.reply),
  };
}

function askInChat(question: OpenQuestion, reply: Reply): string {
  const { ref, choices, freeText } = question;
  const buttons = choices.map(({ label }, index) =>
    button(inertLine(label), "ralph.answerInChat", { question: ref, text: asMessage(label, index) }),
  );
  reply.question(question, buttons);
  if (freeText) reply.say(vscode.l10n.t("You can type your answer here."));
  return ref;
}

/** The number keeps chat from taking a suggestion such as "/new" for a command. */
function asMessage(label: string, index: number): string {
  return `${index + 1}. ${inertLine(label)}`;
}

function stateOf({ history }: vscode.ChatContext): ChatState {
  const responses = history.filter((turn) => turn instanceof vscode.ChatResponseTurn);
  return responses.findLast(({ result }) => result.metadata)?.result.metadata ?? {};
}

/** Files that the user attached. Those with an id of VS Code's own were attached for them. */
function attachmentsOf({ references }: vscode.ChatRequest): string {
  const names = references.flatMap(({ id, value }) => {
    const uri = value instanceof vscode.Location ? value.uri : value;
    const isAttached = uri instanceof vscode.Uri && !/^vscode\.(implicit|instructions|prompt)/.test(id);
    return isAttached && vscode.workspace.getWorkspaceFolder(uri)
      ? [vscode.workspace.asRelativePath(uri, false)]
      : [];
  });
  return names.length > 0 ? `\n\nSee ${[...new Set(names)].join(", ")}.` : "";
}
