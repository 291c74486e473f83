import { checkoutOf } from "../repo/branch-checkout.ts";
import { operationUnderWay } from "../repo/repo.ts";
import { uncommittedAmong } from "../repo/user-work.ts";
import { pathWithin } from "../shell/paths.ts";
import type { Loop } from "./loop.ts";

/** Those of these files that have edits in an editor which are not on disk yet. */
export function unsavedAmong({ run, repo }: Loop, paths: readonly string[]): string[] {
  const unsaved = new Set(run.host.unsavedFiles?.().map((file) => pathWithin(repo.root, file)));
  return paths.filter((path) => unsaved.has(path));
}

export async function stillInTheWay(loop: Loop, paths: readonly string[]): Promise<boolean> {
  if (unsavedAmong(loop, paths).length > 0) return true;
  const checkout = await checkoutOf(loop.repo, loop.branch);
  if (!checkout) return false;
  if (operationUnderWay(checkout)) return true;
  const inCheckout = paths.filter((path) => pathWithin(checkout.root, `${checkout.root}/${path}`) === path);
  return (await uncommittedAmong(checkout, inCheckout)).length > 0;
}
