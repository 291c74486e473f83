import { gitList, type GitSite } from "./git.ts";
import { oncePerRun } from "./remembering.ts";

export interface GitSetting {
  /** As git spells it: the first and the last part are in lower case. */
  key: string;
  value: string;
  /** `system`, `global`, `local` or `worktree`; or `command`, as those are that we give git ourselves. */
  scope: string;
  /** The file that holds it, from where git ran. */
  file: string | undefined;
}

/** All of git's settings, the weakest first. */
export async function readSettings(site: GitSite): Promise<readonly GitSetting[]> {
  const fields = await gitList(site, ["config", "--list", "-z", "--show-scope", "--show-origin"]);
  // Each has three fields: its scope, its origin and `key\nvalue`.
  return Array.from({ length: fields.length / 3 }, (_, at) => {
    const [scope = "", origin = "", setting = ""] = fields.slice(at * 3, at * 3 + 3);
    const [key = "", ...lines] = setting.split("\n");
    return {
      key,
      value: lines.length > 0 ? lines.join("\n") : "true",
      scope,
      file: /^file:(.+)/s.exec(origin)?.[1],
    };
  });
}

/** As they were when the run began. */
export const settingsOf = oncePerRun(readSettings);
