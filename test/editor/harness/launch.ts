import { join } from "node:path";
import { downloadAndUnzipVSCode, resolveCliArgsFromVSCodeExecutablePath } from "@vscode/test-electron";
import { execa } from "execa";
import { _electron, chromium, type Page } from "playwright-core";
import which from "which";
import { until } from "../../support/until.ts";
import { codeServer } from "./code-server.ts";

export interface Launch {
  /** Holds `user-data/` and `extensions/`. */
  profile: string;
  folder: string | undefined;
  vsix: string | undefined;
  trusted: boolean;
  /** Takes each thing to end, as soon as it has started. */
  onClose: (end: () => Promise<unknown>) => void;
}

const viewport = { width: 1440, height: 900 };

/** code-server in Chromium where it is installed, else desktop VS Code, which is downloaded. */
export function launch(options: Launch): Promise<Page> {
  return codeServer ? launchCodeServer(codeServer, options) : launchDesktop(options);
}

function flagsFor({ profile, trusted }: Launch) {
  return [
    `--user-data-dir=${join(profile, "user-data")}`,
    `--extensions-dir=${join(profile, "extensions")}`,
    "--disable-telemetry",
    ...(trusted ? ["--disable-workspace-trust"] : []),
  ];
}

async function launchDesktop(options: Launch) {
  const { folder, vsix, onClose } = options;
  const executablePath = await downloadAndUnzipVSCode();
  const [cli = ""] = resolveCliArgsFromVSCodeExecutablePath(executablePath);
  if (vsix) await execa(cli, [...flagsFor(options), "--install-extension", vsix]);

  // VS Code sets this for its own children, and it would make Electron start as plain Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  const flags = [
    "--no-sandbox",
    "--disable-updates",
    ...["test-model", "stand-in"].map((name) => `--enable-proposed-api=ralph-tests.${name}`),
  ];
  const args = [...flagsFor(options), ...flags, ...(folder ? [folder] : [])];
  const app = await _electron.launch({ executablePath, args });
  onClose(() => app.close());
  const page = await app.firstWindow();
  await page.setViewportSize(viewport);
  return page;
}

async function launchCodeServer(prefix: string, options: Launch) {
  const [address, page] = await Promise.all([serve(prefix, options), openChromium(options)]);
  const query = new URLSearchParams(options.folder ? { folder: options.folder } : { ew: "true" });
  await page.goto(`${address}?${query.toString()}`);
  return page;
}

async function serve(prefix: string, options: Launch) {
  // The prefix's own wrapper script would take whichever Node is on PATH.
  const node = join(prefix, "bin/node");
  const args = [join(prefix, "share/code-server/out/node/entry.js"), ...flagsFor(options)];
  const env = { EXTENSIONS_GALLERY: "{}" };
  if (options.vsix) await execa(node, [...args, "--install-extension", options.vsix], { env });

  const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-update-check", "--disable-proxy"];
  const server = execa(node, [...args, ...flags], { env, detached: true, reject: false, all: true });
  const kill = () => killGroup(server.pid);
  process.once("exit", kill);
  options.onClose(async () => {
    process.off("exit", kill);
    kill();
    await server;
  });

  let output = "";
  server.all.on("data", (chunk) => (output += chunk));
  return await until("code-server listens", () => {
    if (server.exitCode !== null) throw new Error(`code-server ended:\n${output}`);
    return /listening on (http:\S+)/.exec(output)?.[1] ?? "";
  });
}

function killGroup(pid: number | undefined) {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // It had ended already.
  }
}

async function openChromium({ onClose }: Launch) {
  const browser = await chromium.launch({
    executablePath: await which("chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
  onClose(() => browser.close());
  return await browser.newPage({
    permissions: ["clipboard-read", "clipboard-write"],
    viewport,
    locale: "en-US",
  });
}
