import * as vscode from "vscode";
import type { Picture } from "../board/board.ts";
import { inert, inertLine } from "../inert.ts";
import type { Ralph } from "../ralph.ts";
import { type Look, type Row, rowsOf } from "./rows.ts";

/** Past this many rows, one refresh of the whole is cheaper than one of each. */
const MAX_SINGLE_REFRESHES = 30;

export function showProgress({ board }: Ralph): vscode.Disposable[] {
  let rows: Row[] = [];
  const changed = new vscode.EventEmitter<Row[] | undefined>();
  const view = vscode.window.createTreeView<Row>("ralph.progress", {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (row) => row?.children ?? rows,
      getTreeItem: itemOf,
      resolveTreeItem: completed,
    },
  });
  const listener = board.onChange((picture) => {
    const fresh = rowsOf(picture);
    const touched = update(rows, fresh);
    if (!touched) rows = fresh;
    if (!touched || touched.length > MAX_SINGLE_REFRESHES) changed.fire(undefined);
    else if (touched.length > 0) changed.fire(touched);

    const [only, another] = picture.plans;
    view.description =
      only && !another ? inertLine(`${only.closed}/${only.tasks.length} · ${only.label}`) : "";
    view.badge = badgeOf(picture);
  });
  return [listener, view, changed];
}

/** Brings known rows up to date in place, and returns those that changed. Undefined when they are other rows. */
function update(known: readonly Row[], fresh: readonly Row[]): Row[] | undefined {
  if (known.length !== fresh.length || known.some((row, at) => row.id !== fresh[at]?.id)) return undefined;
  return known.flatMap((row, at) => {
    const { look, children } = fresh[at] ?? row;
    const below = update(row.children, children);
    if (below && isSame(row.look, look)) return below;
    Object.assign(row, { look, children: below ? row.children : children });
    return [row];
  });
}

/** Spelt out, since a general comparison of every row took half of each redraw. */
function isSame(one: Look, other: Look): boolean {
  return (
    one.label === other.label &&
    one.description === other.description &&
    one.tooltip === other.tooltip &&
    one.icon[0] === other.icon[0] &&
    one.icon[1] === other.icon[1] &&
    one.context === other.context &&
    one.command === other.command &&
    one.target.task === other.target.task &&
    one.target.line === other.target.line
  );
}

function itemOf({ id, look, children }: Row): vscode.TreeItem {
  const { label, description, icon, context, expanded } = look;
  const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(
    inertLine(label),
    children.length === 0 ? None : expanded ? Expanded : Collapsed,
  );
  return Object.assign(item, {
    id,
    description: description && inertLine(description),
    accessibilityInformation: { label: inertLine([label, description].filter(Boolean).join(", ")) },
    iconPath: new vscode.ThemeIcon(icon[0], icon[1] ? new vscode.ThemeColor(icon[1]) : undefined),
    contextValue: context,
  });
}

/** What only a hover or a click needs, so that a refresh of a long plan need not send it. */
function completed(item: vscode.TreeItem, { look }: Row): vscode.TreeItem {
  const { label, description, tooltip, command, target } = look;
  return Object.assign(item, {
    tooltip: inert(tooltip ?? [label, description].filter(Boolean).join("\n")),
    command: command ? { title: "", command, arguments: [target] } : undefined,
  });
}

function badgeOf({ plans, questions }: Picture): vscode.ViewBadge {
  const stuck = plans.flatMap(({ tasks, run }) =>
    tasks.filter(
      ({ state, activity, question }) =>
        !question && (state === "blocked" || (run && activity?.wait?.kind === "in-the-way")),
    ),
  );
  const value = questions.length + stuck.length + plans.filter(({ interrupted }) => interrupted).length;
  return { value, tooltip: value > 0 ? vscode.l10n.t("Waiting for you: {0}", value) : "" };
}
