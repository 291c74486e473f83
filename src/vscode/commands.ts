import * as vscode from "vscode";
import { choosePlan, type Target } from "./board/choose.ts";
import { sendToCoordinator } from "./chat/coordinator.ts";
import { answerInChat } from "./chat/planner.ts";
import { Cancelled, explain } from "./errors.ts";
import { showTranscript } from "./history/transcripts.ts";
import { inertLine } from "./inert.ts";
import { notify } from "./messages.ts";
import { answer, typeAnswer } from "./questions/answer.ts";
import type { Ralph } from "./ralph.ts";
import { chooseModel } from "./runs/model-choice.ts";
import { planFeature, splitTask } from "./runs/planning.ts";
import { resume, reviewFeature, runPrompt, runTask, startLoop } from "./runs/start.ts";
import { hint, pause, retry, skip, stop } from "./runs/steer.ts";
import type { Row } from "./views/row.ts";

const ACKNOWLEDGE_MS = 5000;

/** A command that starts a run does not wait for its end. Text that one resolves to is shown in the status bar. */
type Command = (ralph: Ralph, target: Target) => unknown;

const COMMANDS: Record<string, Command> = {
  "ralph.plan": (ralph, { text }) => planFeature(ralph, { text }).then(focusProgress),
  "ralph.revise": (ralph, target) => planFeature(ralph, target, { revise: true }).then(focusProgress),
  "ralph.split": splitTask,
  "ralph.start": (ralph, target) => startLoop(ralph, target).then(focusProgress),
  "ralph.resume": (ralph, target) => resume(ralph, target).then(focusProgress),
  "ralph.runTask": (ralph, target) => runTask(ralph, target, "task"),
  "ralph.runUntil": (ralph, target) => runTask(ralph, target, "until"),
  "ralph.review": (ralph, target) => reviewFeature(ralph, target).then(focusProgress),
  "ralph.runPrompt": (ralph, target) => runPrompt(ralph, target).then(() => ralph.log.show(true)),
  "ralph.pause": pause,
  "ralph.stop": stop,
  "ralph.skip": skip,
  "ralph.retry": retry,
  "ralph.hint": hint,
  "ralph.answer": answer,
  "ralph.typeAnswer": typeAnswer,
  "ralph.startInChat": (ralph, target) =>
    focusProgress().then(() => sendToCoordinator(ralph, "start", target)),
  "ralph.reviewInChat": (ralph, target) => sendToCoordinator(ralph, "review", target),
  "ralph.answerInChat": answerInChat,
  "ralph.showTranscript": showTranscript,
  "ralph.showChanges": async (...given) => (await import("./history/changes.ts")).showChanges(...given),
  "ralph.showEvidence": async (...given) => (await import("./history/records.ts")).showEvidence(...given),
  "ralph.showReport": async (...given) => (await import("./history/records.ts")).showReport(...given),
  "ralph.copyAsMarkdown": async (ralph) => (await import("./history/records.ts")).copyAsMarkdown(ralph),
  "ralph.undo": async (...given) => (await import("./history/undo.ts")).undo(...given),
  "ralph.openWork": async (...given) => (await import("./blocked/open-work.ts")).openWork(...given),
  "ralph.doctor": async (ralph) => (await import("./doctor.ts")).doctor(ralph),
  "ralph.getStarted": openWalkthrough,
  "ralph.openPlan": openPlan,
  "ralph.refresh": ({ board }) => board.refresh(),
  "ralph.showLog": ({ log }) => log.show(true),
  "ralph.installAgents": async (ralph) => (await import("./agents/install.ts")).installAgents(ralph),
  "ralph.chooseModel": chooseModel,
  "ralph.setProviderKey": async (ralph) => (await import("./runs/provider.ts")).setProviderKey(ralph),
  "ralph.openSettings": ({ context }) =>
    vscode.commands.executeCommand("workbench.action.openSettings", `@ext:${context.extension.id}`),
};

export function registerCommands(ralph: Ralph): vscode.Disposable[] {
  return Object.entries(COMMANDS).map(([id, command]) =>
    vscode.commands.registerCommand(id, async (argument?: Argument) => {
      try {
        const result = await command(ralph, targetOf(argument));
        if (typeof result === "string") vscode.window.setStatusBarMessage(inertLine(result), ACKNOWLEDGE_MS);
      } catch (error) {
        if (error instanceof Cancelled) return;
        const { text, buttons } = explain(ralph, error);
        notify("Warning", text, buttons);
      }
    }),
  );
}

/** From an editor's title, a row of the view, a button, or a key binding that gives text. */
type Argument = vscode.Uri | Row | Target | string | null;

function targetOf(argument: Argument | undefined): Target {
  if (argument instanceof vscode.Uri) return argument.scheme === "file" ? { plan: argument.fsPath } : {};
  if (typeof argument === "string") return { text: argument };
  return argument && "content" in argument ? argument.content.target : (argument ?? {});
}

async function openPlan({ board }: Ralph, target: Target): Promise<void> {
  const { uri } = await choosePlan(board, target, () => true);
  const start = new vscode.Position((target.line ?? 1) - 1, 0);
  await vscode.window.showTextDocument(uri, target.line ? { selection: new vscode.Range(start, start) } : {});
}

async function openWalkthrough({ context }: Ralph): Promise<void> {
  const id = `${context.extension.id}#firstCommit`;
  // VS Code reads walkthroughs at the first command about them, and would meanwhile open one of its own.
  await vscode.commands.executeCommand("welcome.markStepIncomplete", id).then(undefined, () => {});
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", id);
}

async function focusProgress(): Promise<void> {
  await vscode.commands.executeCommand("ralph.progress.focus", { preserveFocus: true });
}
