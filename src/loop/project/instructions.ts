import { join } from "node:path";
import type { Role } from "../../agent/roles.ts";
import { joined } from "../../plan/markdown/pieces.ts";
import type { Plan } from "../../plan/plan.ts";
import { clip } from "../../shell/clip.ts";
import { textIfAny } from "../../shell/files.ts";
import { section } from "../prompt-parts.ts";
import { foldersUp, type ProjectFolder } from "./toolchains.ts";

const MAX_RULES_CHARS = 24_000;
const MAX_CONTEXT_CHARS = 16_000;

/**
 * The text that is the same for every task. The repository's rules come from the user's checkout, so that a
 * change cannot rewrite the rules that it is judged by.
 */
export function instructionsFor(
  role: Pick<Role, "instructions">,
  checkout: ProjectFolder,
  room: number,
  plan?: Plan,
): string {
  const paths = [
    join(checkout.root, ".github", "copilot-instructions.md"),
    ...foldersUp(checkout)
      .toReversed()
      .map((folder) => join(folder, "AGENTS.md")),
  ];
  const rules = joined([...new Set(paths.map((path) => textIfAny(path)?.trim()))]);
  return joined([
    role.instructions,
    section("The repository's instructions", within(rules, MAX_RULES_CHARS * room, "AGENTS.md")),
    plan &&
      section(
        `The plan (${plan.name}): ${plan.title}`,
        within(plan.context, MAX_CONTEXT_CHARS * room, plan.name),
      ),
  ]);
}

function within(text: string, maxChars: number, source: string): string {
  return text.length > maxChars ? `${clip(text, maxChars)}\n[Cut. Read ${source} for the rest.]` : text;
}
