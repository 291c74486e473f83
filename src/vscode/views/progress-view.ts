import * as vscode from "vscode";
import type { Snapshot } from "../board/board.ts";
import { inert, inertLine } from "../inert.ts";
import type { Ralph } from "../ralph.ts";
import type { Content, Row } from "./row.ts";
import { rowsOf } from "./rows.ts";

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
      resolveTreeItem: withHoverAndClick,
    },
  });
  const listener = board.onChange((snapshot) => {
    const fresh = rowsOf(snapshot);
    const touched = update(rows, fresh);
    if (!touched) rows = fresh;
    if (!touched || touched.length > MAX_SINGLE_REFRESHES) changed.fire(undefined);
    else if (touched.length > 0) changed.fire(touched);

    const [only, another] = snapshot.plans;
    const description =
      only && !another ? inertLine(`${only.closed}/${only.tasks.length} · ${only.label}`) : "";
    if (view.description !== description) view.description = description;
    view.badge = badgeOf(snapshot);
  });
  return [listener, view, changed];
}

/** Brings known rows up to date in place, and returns those that changed. Undefined when they are other rows. */
function update(known: readonly Row[], fresh: readonly Row[]): Row[] | undefined {
  if (known.length !== fresh.length || known.some((row, at) => row.id !== fresh[at]?.id)) return undefined;
  return known.flatMap((row, at) => {
    const { content, children } = fresh[at] ?? row;
    const below = update(row.children, children);
    if (below && isSame(row.content, content)) return below;
    Object.assign(row, { content, children: below ? row.children : children });
    return [row];
  });
}

/** Spelt out, since a general comparison of every row took half of each redraw. */
function isSame(one: Content, other: Content): boolean {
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

function itemOf({ id, content, children }: Row): vscode.TreeItem {
  const { label, description, icon, context, expanded } = content;
  const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(
    inertLine(label),
    expanded ? Expanded : children.length > 0 ? Collapsed : None,
  );
  return Object.assign(item, {
    id,
    description: description && inertLine(description),
    iconPath: new vscode.ThemeIcon(icon[0], icon[1] ? new vscode.ThemeColor(icon[1]) : undefined),
    contextValue: context,
  });
}

/** What only a hover or a click needs, so that a refresh of a long plan need not send it. */
function withHoverAndClick(item: vscode.TreeItem, { content }: Row): vscode.TreeItem {
  const { label, description, tooltip, command, target } = content;
  return Object.assign(item, {
    tooltip: inert(tooltip ?? [label, description].filter(Boolean).join("\n")),
    command: command ? { title: "", command, arguments: [target] } : undefined,
  });
}

function badgeOf({ plans, questions }: Snapshot): vscode.ViewBadge {
  const stuck = plans.flatMap(({ tasks, run }) =>
    tasks.filter(
      ({ state, activity, question }) =>
        !question && (state === "blocked" || (run && activity?.wait?.kind === "in-the-way")),
    ),
  );
  const value = questions.length + stuck.length + plans.filter(({ interrupted }) => interrupted).length;
  return { value, tooltip: value > 0 ? vscode.l10n.t("Waiting for you: {0}", value) : "" };
}
