import { type Change, diffOf } from "../../repo/change.ts";
import { findRepo } from "../../repo/repo.ts";
import { UserError } from "../../user-error.ts";

/** A change that waits to land, as a unified diff. */
export async function patchOf(cwd: string, change: Change): Promise<string> {
  const repo = await findRepo(cwd);
  if (!repo) throw new UserError(`${cwd} is no longer a git repository.`);
  return (await diffOf(repo, change)).map(({ patch }) => patch).join("");
}
