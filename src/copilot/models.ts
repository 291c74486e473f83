import * as l10n from "@vscode/l10n";
import { UserError } from "../user-error.ts";

const DEFAULT_MODEL = "gpt-5-mini";

export interface OfferedModel {
  id: string;
  name: string;
  policy?: { state: string };
}

/** Matches ids, and display names as agent files write them: "Claude Sonnet 4.5 (copilot)". */
export function pickCopilotModel(wanted: readonly string[], offered: readonly OfferedModel[]): string {
  const usable = offered.filter(({ policy }) => policy?.state !== "disabled");
  const names = wanted.length > 0 ? wanted : [DEFAULT_MODEL];
  const [match] = names.flatMap((name) => {
    const spellings = [name, name.replace(/ \([^()]*\)$/, "")].map((text) => text.toLowerCase());
    return usable.filter((model) =>
      [model.id, model.name].some((text) => spellings.includes(text.toLowerCase())),
    );
  });
  if (match) return match.id;
  const remedy =
    usable.length > 0
      ? l10n.t(
          "Choose one of these with --model, or wherever you named that one: {0}.",
          usable.map(({ id }) => id).join(", "),
        )
      : "It offers no model at all: check your subscription at https://github.com/settings/copilot.";
  throw new UserError(`GitHub Copilot does not offer ${names.join(" or ")} to this account. ${remedy}`);
}

/** A provider need not list its models, so any id is taken on trust. A name with a space is a display name. */
export function pickProviderModel(wanted: readonly string[]): string {
  const id = wanted.length > 0 ? wanted.find((name) => !name.includes(" ")) : DEFAULT_MODEL;
  if (id) return id;
  throw new UserError(
    l10n.t(
      "{0} is a display name, and your provider needs a model's id. Give one with --model.",
      wanted.join(" or "),
    ),
  );
}
