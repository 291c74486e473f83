import { clean } from "../../app/clean.ts";
import type { Invocation } from "../invocation.ts";
import { rowLines } from "../terminal/layout.ts";

export async function perform({ cwd, output }: Invocation): Promise<number> {
  const cleaned = await clean(cwd, "a terminal");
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
  output.printResult(cleaned, rowLines(rows));
  return 0;
}
