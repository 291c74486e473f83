import * as vscode from "vscode";
import type { Plan, Problem } from "../../plan/plan.ts";
import type { Ralph } from "../ralph.ts";

export function showDiagnostics({ board }: Ralph): vscode.Disposable[] {
  const collection = vscode.languages.createDiagnosticCollection("ralph");
  let shown: Plan[] = [];
  const listener = board.onChange(({ plans }) => {
    if (plans.length === shown.length && plans.every(({ plan }, at) => plan === shown[at])) return;
    shown = plans.map(({ plan }) => plan);
    collection.clear();
    for (const { uri, plan } of plans) collection.set(uri, plan.problems.map(diagnosticOf));
  });
  return [listener, collection];
}

function diagnosticOf({ severity, line, message }: Problem): vscode.Diagnostic {
  const wholeLine = new vscode.Range(line - 1, 0, line - 1, Number.MAX_SAFE_INTEGER);
  const level = vscode.DiagnosticSeverity[severity === "error" ? "Error" : "Warning"];
  return Object.assign(new vscode.Diagnostic(wholeLine, message, level), { source: "Ralph" });
}
