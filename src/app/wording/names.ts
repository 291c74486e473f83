import * as l10n from "@vscode/l10n";

/** A list that a dialog, or with a lower `max` a line, has room for. */
export function namesOf(names: readonly string[], max = 30): string {
  const first = names.slice(0, max).join(", ");
  return names.length > max ? l10n.t("{0} and {1} more", first, names.length - max) : first;
}
