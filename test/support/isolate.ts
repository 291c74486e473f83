// Loaded before every test file: tests see a home, a git identity and an environment of their own.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const scratch = realpathSync(mkdtempSync(join(tmpdir(), "ralph-test-")));
const home = join(scratch, "home");
mkdirSync(home);
writeFileSync(
  join(home, ".gitconfig"),
  "[user]\n\tname = Ada Tester\n\temail = ada@example.com\n[init]\n\tdefaultBranch = main\n",
);

for (const name of Object.keys(process.env)) {
  if (/^(GIT_|GH_|GITHUB_|COPILOT_|AZURE_OPENAI_|XDG_)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  LOCALAPPDATA: join(home, "AppData"),
  GIT_CONFIG_NOSYSTEM: "1",
  COPILOT_OFFLINE: "true",
  npm_config_update_notifier: "false",
});

process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
