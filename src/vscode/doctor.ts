import * as vscode from "vscode";
import { examine } from "../app/doctor.ts";
import { type Block, heading, message, paragraph } from "../app/history/document.ts";
import type { Finding } from "../shell/finding.ts";
import { mask } from "../shell/secrets.ts";
import { messageOf } from "../user-error.ts";
import { chooseProject } from "./board/choose.ts";
import type { Project } from "./board/project.ts";
import type { Ralph } from "./ralph.ts";
import { examineBackend } from "./runs/backend.ts";
import { settingsFor } from "./runs/settings.ts";
import { requireTrust } from "./trust.ts";

export async function doctor(ralph: Ralph): Promise<void> {
  requireTrust();
  const project = await chooseProject(ralph.board);
  const findings = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: vscode.l10n.t("Looking at what a run needs") },
    () => examine(project.cwd, editorFindings(ralph, project), project.plans[0]?.path),
  );
  const verdict = findings.every(({ ok }) => ok)
    ? vscode.l10n.t("Nothing would stop a run.")
    : vscode.l10n.t("What is marked ✗ would stop a run.");
  const title = vscode.l10n.t("Ralph Doctor");
  await ralph.pages.show("doctor", title, [
    heading(1, title),
    ...paragraph(verdict),
    ...findings.flatMap(blocksOf),
  ]);
}

async function editorFindings(ralph: Ralph, project: Project): Promise<Finding[]> {
  let subject = vscode.l10n.t("Settings");
  try {
    settingsFor(project, "start", {});
    subject = vscode.l10n.t("Model");
    return await examineBackend(ralph, modelsNamedFor(project));
  } catch (error) {
    return [{ subject, ok: false, detail: mask(messageOf(error)) }];
  }
}

function modelsNamedFor({ folder }: Project): string[] {
  const settings = vscode.workspace.getConfiguration("ralph", folder);
  const names = ["model", "executorModel", "plannerModel", "reviewerModel", "escalateModel"];
  return names.flatMap((name) => settings.get<string>(name) || []);
}

function blocksOf({ subject, ok, warning, detail }: Finding): Block[] {
  return [heading(3, `${!ok ? "✗" : warning ? "!" : "✓"} ${subject}`), ...message(detail)];
}
