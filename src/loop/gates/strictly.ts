/**
 * Bash judges a script by its last command, so `test; kill $server` and `test | tail` would pass whatever the
 * test found. A script that reads `$?` handles failure itself, and a reader that leaves early, such as `head`
 * or `grep -q`, would fail the writer before it.
 */
export function strictly(check: string): string {
  const hidesStatus = /\|&?\s*(tail|tee|cat)\b/.test(check) && !/\|&?\s*(head|grep)\b/.test(check);
  const options = [!check.includes("$?") && "set -e; ", hidesStatus && "set -o pipefail; "];
  return options.filter(Boolean).join("") + check;
}
