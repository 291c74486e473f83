import * as vscode from "vscode";
import type { RALPH_TOOLS, ToolHost } from "../app/ralph-tools.ts";
import { choosePlan } from "./board/choose.ts";
import { inertMarkdown } from "./inert.ts";
import { confirm } from "./questions/answer.ts";
import type { Ralph } from "./ralph.ts";
import { planFeature } from "./runs/planning.ts";
import { startLoop } from "./runs/start.ts";

type Name = keyof typeof RALPH_TOOLS;
type Input = Record<string, unknown>;

/** How each call is shown in chat, and whether VS Code asks first. */
const PREPARE: Record<Name, (input: Input) => vscode.PreparedToolInvocation> = {
  ralph_plan: () => ({ invocationMessage: vscode.l10n.t("Planning with Ralph") }),
  ralph_start: ({ answer, plan }) =>
    answer
      ? { invocationMessage: vscode.l10n.t("Passing your answer to Ralph") }
      : {
          invocationMessage: vscode.l10n.t("Starting the Ralph loop"),
          // A model may have written the plan, and the loop runs a plan's own commands without asking.
          confirmationMessages: {
            title: vscode.l10n.t("Start Ralph Loop"),
            message: inertMarkdown(
              vscode.l10n.t(
                "Ralph will run the commands in {0}, and commit each finished task to your branch.",
                typeof plan === "string" && plan ? plan : vscode.l10n.t("the plan"),
              ),
            ),
          },
        },
  ralph_status: () => ({ invocationMessage: vscode.l10n.t("Reading Ralph's progress") }),
  ralph_stop: () => ({ invocationMessage: vscode.l10n.t("Stopping the Ralph loop") }),
};

export function registerTools(ralph: Ralph): vscode.Disposable[] {
  return (Object.keys(PREPARE) as Name[]).map((name) =>
    vscode.lm.registerTool<Input>(name, {
      prepareInvocation: ({ input }) => PREPARE[name](input),
      async invoke({ input }, token) {
        const cancelled = new AbortController();
        const listener = token.onCancellationRequested(() => cancelled.abort());
        const { RALPH_TOOLS } = await import("../app/ralph-tools.ts");
        const text = await RALPH_TOOLS[name]
          .call(hostOf(ralph), input, cancelled.signal)
          .finally(() => listener.dispose());
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    }),
  );
}

function hostOf(ralph: Ralph): ToolHost {
  const { board } = ralph;
  return {
    async folders() {
      await board.refresh();
      return board.projects.map(({ cwd }) => cwd);
    },
    plan: ({ goal, plan, revise, planner = "RalphPlanner" }) =>
      planFeature(ralph, { text: goal, plan }, { revise, planner }),
    start: ({ plan, ...scope }) => startLoop(ralph, { plan }, scope),
    async statuses(plan) {
      if (plan) return [await choosePlan(board, { plan })];
      await board.refresh();
      return board.plans;
    },
    async runs() {
      await board.refresh();
      return board.runs;
    },
    confirm: (question, answer) => confirm(ralph, question, answer),
  };
}
