import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { resolve } from "node:path";
import type { Files } from "../../support/folders.ts";
import type { Script, Seen } from "../../support/script.ts";
import { until } from "../../support/until.ts";
import type { Offer, TestModel } from "../model-extension/provider.ts";
import type { Vitals } from "../model-extension/vitals.ts";
import { chatVerbs } from "./chat.ts";
import { type Launch, launch } from "./launch.ts";
import { type Ask, link } from "./link.ts";
import { modelExtension, newProfile, packagedVsix } from "./profile.ts";
import { workbenchVerbs } from "./workbench.ts";

export interface EditorOptions extends Partial<Offer> {
  /** Without one, the window is empty. */
  folder?: string;
  script?: Script;
  settings?: Record<string, unknown>;
  trusted?: boolean;
  /** When false, the packaged extension is left out. */
  ralph?: boolean;
  /** The files of further extensions, by folder name. */
  extensions?: Record<string, Files>;
}

export type Editor = Awaited<ReturnType<typeof openEditor>>;

const usualModels: TestModel[] = [
  { id: "scripted", name: "Scripted", family: "script" },
  {
    id: "scripted-large",
    name: "Scripted Large",
    family: "large",
    maxInputTokens: 400_000,
    reportsUsage: true,
    signsCalls: true,
  },
  { id: "scripted-small", name: "Scripted Small", family: "small", maxInputTokens: 12_000 },
];

/** A real VS Code with scratch user data, the packaged extension, and models that follow the script. */
export async function openEditor(options: EditorOptions = {}) {
  const endings: (() => Promise<unknown>)[] = [];
  async function close() {
    for (const end of endings.splice(0).reverse()) await end();
  }
  try {
    return { ...(await start(options, (end) => endings.push(end))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function start(options: EditorOptions, onClose: Launch["onClose"]) {
  const {
    folder,
    trusted = true,
    ralph = true,
    models = usualModels,
    requiresAuthorization = false,
  } = options;
  const vsix = ralph ? packagedVsix() : undefined;
  const { port, requests, ask, connecting } = await listen(options.script, onClose);
  const profile = newProfile(options.settings ?? {}, {
    "test-model": await modelExtension({ port, models, requiresAuthorization }),
    ...options.extensions,
  });
  const page = await connecting(() => launch({ profile, folder, vsix, trusted, onClose }));
  const workbench = workbenchVerbs(page, ask);
  const reload = () => connecting(() => workbench.runCommand("Developer: Reload Window"));
  const configure = (key: string, value: unknown) => ask("configure", key, value);

  return {
    page,
    requests,
    ...workbench,
    ...chatVerbs(page, ask, models[0]?.id),
    configure,
    /** Runs a command by its id, and waits for its result. */
    execute: <Result>(command: string, ...args: unknown[]) => ask<Result>("execute", command, ...args),
    invokeTool: (name: string, input: object = {}) => ask<string>("invokeTool", name, input),
    openFile: (path: string) => ask("openFile", resolve(folder ?? "", path)),
    activeFile: () => ask<{ path: string; line: number; text: string } | undefined>("activeFile"),
    async openFolder(path: string) {
      // The extension host may end before it has answered.
      await connecting(() => ask("openFolder", path).catch(() => {}));
      // With or without our extension, code-server shows about one new workspace file in four as empty until it is reloaded.
      if ((await ask("countFolders")) === 0) await reload();
    },
    diagnostics: () => ask<string[]>("diagnostics"),
    clipboard: () => ask<string>("clipboard"),
    vitals: () => ask<Vitals>("vitals"),
    ownActivationMs: () => ask<number>("ownActivationMs", "copilot-ralph.copilot-ralph"),
    reload,
    async setTheme(theme: keyof typeof themes) {
      await configure("workbench.colorTheme", themes[theme].name);
      await page.locator(`.monaco-workbench.${themes[theme].className}`).waitFor();
    },
  };
}

const themes = {
  dark: { name: "Dark Modern", className: "vs-dark" },
  light: { name: "Light Modern", className: "vs" },
  "high-contrast": { name: "Default High Contrast", className: "hc-black" },
};

/** Waits on loopback for the model extension, which connects anew each time the extension host starts. */
async function listen(script: Script | undefined, onClose: Launch["onClose"]) {
  const requests: Seen[] = [];
  const hosts: { socket: Socket; ask: Ask }[] = [];
  function answer(seen: Seen) {
    requests.push(seen);
    if (!script) throw new Error("Request Failed: 400 This test has no script.");
    return script(seen);
  }
  const server = createServer((socket) => hosts.push({ socket, ask: link(socket, { answer }) }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onClose(async () => {
    for (const { socket } of hosts) socket.destroy();
    await once(server.close(), "close");
  });

  const ask: Ask = async (method, ...args) => {
    const host = await until("the extension host runs", () => hosts.at(-1));
    return await host.ask(method, ...args);
  };
  async function connecting<Result>(startHost: () => Promise<Result>) {
    const before = hosts.length;
    const result = await startHost();
    await until("the extension host has started", () => hosts.length > before, 90_000);
    await ask("listModels");
    return result;
  }
  return { port: (server.address() as AddressInfo).port, requests, ask, connecting };
}
