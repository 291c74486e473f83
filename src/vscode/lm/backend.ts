import { once } from "node:events";
import * as vscode from "vscode";
import type { Backend } from "../../agent/backend.ts";
import { ToolLoop } from "../../agent/tool-loop.ts";
import { UserError } from "../../user-error.ts";
import { chatModel } from "./chat-model.ts";
import { fullId, modelsOnOffer } from "./models.ts";

type Model = vscode.LanguageModelChat;
/** Chooses among the models on offer when no role names one. `undefined` means that the user declined. */
type Fallback = (models: readonly Model[]) => Promise<Model | undefined>;

/** The editor's own models, under our tool loop. */
export function lmBackend(fallback: Fallback): Backend {
  // The list can be briefly empty while a provider refreshes it, which should not end a run.
  const picked = new Map<string, Model>();
  return {
    async pickModel(wanted, signal) {
      const model = await unlessAborted(() => pick(wanted, fallback), signal);
      picked.set(fullId(model), model);
      return fullId(model);
    },
    async open(setup) {
      const model = picked.get(setup.model) ?? (await pick([setup.model], fallback));
      return new ToolLoop(chatModel(model), setup);
    },
    async close() {},
  };
}

async function pick(wanted: readonly string[], fallback: Fallback): Promise<Model> {
  const models = await modelsOnOffer();
  if (wanted.length > 0) return firstOnOffer(wanted, models);

  const model = await fallback(models);
  if (model) return model;
  throw new UserError(
    vscode.l10n.t("No model was picked. Try again and pick one, or name one in Ralph's settings."),
  );
}

function firstOnOffer(wanted: readonly string[], models: readonly Model[]): Model {
  const [model] = wanted.flatMap((name) => modelsNamed(name, models));
  if (model) return model;
  throw new UserError(
    vscode.l10n.t(
      "No model on offer is named {0}. Change the name in Ralph's settings, the agent file or the plan to one of these: {1}.",
      wanted.map((name) => `"${name}"`).join(", "),
      models.map(fullId).join(", "),
    ),
  );
}

/** The most exact match comes first: one model's id is often the family of several. */
function modelsNamed(name: string, models: readonly Model[]): Model[] {
  const spellings: ((model: Model) => string)[] = [
    fullId,
    (model) => model.id,
    (model) => `${model.name} (${model.vendor})`,
    (model) => model.name,
    (model) => model.family,
  ];
  const sought = name.trim().toLowerCase();
  return spellings.flatMap((spell) => models.filter((model) => spell(model).toLowerCase() === sought));
}

/** Stop must not wait for a person to answer a pick. */
async function unlessAborted<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted();
  const over = new AbortController();
  const aborted = once(signal, "abort", { signal: over.signal }).then(() => Promise.reject(signal.reason));
  try {
    return await Promise.race([work(), aborted]);
  } finally {
    over.abort();
  }
}
