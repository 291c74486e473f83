// The project that the soak works on: its plan, the user's uncommitted work, and the model's part.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { git, repoWith, write } from "../support/folders.ts";
import {
  call,
  finish,
  runCommand,
  type Said,
  type Seen,
  withLenientReviewer,
  writeFile,
} from "../support/script.ts";

interface Task {
  needs: string;
  play: (seen: Seen) => Said;
}

/** It would write for ever if nothing ended it. */
const backgroundWriter = "mkdir -p build; (while sleep 0.05; do date >> build/log; done) & sleep 0.2";

/** Both tasks add a line at the same place, so whichever lands second meets a conflict. */
const addsEntry =
  (entry: string) =>
  ({ step, results }: Seen): Said => {
    if (step === 0) return call("read_file", { path: "list.txt" });
    const entries = new Set([...(results[0]?.match(/entry-\w+/g) ?? []), entry]);
    return [writeFile("list.txt", `${[...entries].sort().join("\n")}\n`), finish()];
  };

const tasks: Record<string, Task> = {
  "LEFT-1": { needs: "none", play: addsEntry("entry-left") },
  "RIGHT-1": { needs: "none", play: addsEntry("entry-right") },
  "RETRY-1": {
    needs: "none",
    play: ({ brief }) => [
      writeFile("expected/retry", "right\n"),
      writeFile("src/retry", brief.includes("src/retry is wrong") ? "right\n" : "wrong\n"),
      finish(),
    ],
  },
  "TESTS-1": { needs: "none", play: () => [writeFile("expected/pair", "pair\n"), finish("needs_next")] },
  "CODE-1": { needs: "TESTS-1", play: () => [writeFile("src/pair", "pair\n"), finish()] },
  "LAST-1": {
    needs: "LEFT-1, RETRY-1",
    play: ({ step }) =>
      step === 0
        ? [writeFile("src/deep/last", "tidied by the hook  \n"), runCommand(backgroundWriter)]
        : [runCommand("rm -f src/old"), finish("done", "Made the change.", "The old file is gone.")],
  },
};

export const taskIds = Object.keys(tasks);

/** What the branch holds once every task has landed. */
export const finalFiles = {
  "list.txt": "entry-first\nentry-left\nentry-right\n",
  "src/retry": "right\n",
  "src/pair": "pair\n",
  "src/deep/last": "tidied by the hook\n",
};

/** The paths that some task changes. */
export const taskPaths = [...Object.keys(finalFiles), "expected/pair", "expected/retry", "src/old"];

/** A brief that carries the tests along is the later task's. */
export function taskOf({ brief, task }: Seen) {
  return /^# Task CODE-1:/m.test(brief) ? "CODE-1" : (task ?? "");
}

/** It keeps no state, so it answers a resumed run as it would a fresh one. */
export const model = withLenientReviewer((seen) => tasks[taskOf(seen)]?.play(seen) ?? "No such task.");

const check = `for file in expected/*; do
  cmp -s "$file" "src/\${file##*/}" || { echo "src/\${file##*/} is wrong"; exit 1; }
done
! grep -q '^[<=>]' list.txt
`;

const hook = `#!/bin/sh
if grep -qs ' $' src/deep/last; then
  sed 's/ *$//' src/deep/last > .git/tidied && mv .git/tidied src/deep/last && git add src/deep/last
fi
`;

const sections = Object.entries(tasks).map(
  ([id, { needs }]) =>
    `### ${id}: Do a part\n\n**Depends on**: ${needs}\n\nDo it.\n\n**Acceptance Criteria**:\n\n- [ ] It is there\n`,
);

const committed = {
  "PRD.md": `# Feature: Soak\n\n## Checks\n\n\`\`\`sh\nbash check.sh\n\`\`\`\n\n## Tasks\n\n${sections.join("\n")}`,
  "PROGRESS.md": `# Progress Log\n\n## Tasks\n\n${taskIds.map((id) => `- [ ] ${id}: Do a part\n`).join("")}\n## Blockers\n\n## Notes\n`,
  ".gitignore": ".env\nbuild/\n",
  "check.sh": check,
  "list.txt": "entry-first\n",
  "expected/first": "first\n",
  "src/first": "first\n",
  "src/old": "old\n",
  "staged.txt": "committed\n",
  "unstaged.txt": "committed\n",
  "both.txt": "committed\n",
  "deleted.txt": "committed\n",
};

const staged = { "staged.txt": "staged\n", "both.txt": "staged\n", "src/added.txt": "staged\r\n" };
const unstaged = {
  "unstaged.txt": "unstaged\n",
  "both.txt": "staged, then edited\n",
  "src/deep/untracked.bin": Uint8Array.of(0, 255, 254),
  ".env": "COLOUR=blue\n",
  "build/mine": "ignored\n",
};

export function newProject() {
  const root = repoWith(committed);
  write(root, { ...staged, ".git/hooks/pre-commit": hook });
  chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
  git(root, "add", "--all");
  git(root, "rm", "--quiet", "deleted.txt");
  write(root, unstaged);
  return root;
}
