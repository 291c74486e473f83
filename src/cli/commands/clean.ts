import { clean } from "../../app/clean.ts";
import { workingFolder } from "../../app/settings.ts";
import type { Invocation } from "../invocation.ts";
import { rowLines } from "../terminal/layout.ts";

export async function perform({ flags, output }: Invocation): Promise<number> {
  const cleaned = await clean(workingFolder(flags.workingDir), "a terminal");
  const { removed, keptBranches } = cleaned;
  const rows = [
    { label: "Removed", items: removed.length > 0 ? removed : ["Nothing: Ralph keeps nothing here."] },
    {
      label: "Kept",
      items: keptBranches.map(
        (branch) =>
          `The branch ${branch}, from when its task was blocked. Once that is done: git branch -D ${branch}`,
      ),
    },
  ];
  output.answer(cleaned, rowLines(rows));
  return 0;
}
