// The scratch folder that one editor starts from: its settings, and the extensions that exist only for tests.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import { type Files, folderWith, read, write } from "../../support/folders.ts";

export const root = fileURLToPath(new URL("../../..", import.meta.url));

export const NO_HOVER_MS = 3_600_000;

const quiet = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.reduceMotion": "on",
  "workbench.colorTheme": "Dark Modern",
  "workbench.enableExperiments": false,
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": false,
  "security.workspace.trust.startupPrompt": "never",
  "extensions.ignoreRecommendations": true,
  "extensions.autoCheckUpdates": false,
  "git.openRepositoryInParentFolders": "never",
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "files.autoSave": "off",
  // A palette must not close because something else took the focus, nor a hover come to lie over what is clicked next.
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.hover.delay": NO_HOVER_MS,
  // Native dialogs lie outside the page.
  "window.dialogStyle": "custom",
  "files.simpleDialog.enable": true,
};

export function newProfile(settings: Record<string, unknown>, extensions: Record<string, Files>) {
  const profile = folderWith(
    { "user-data/User/settings.json": JSON.stringify({ ...quiet, ...settings }) },
    "code-",
  );
  for (const [name, files] of Object.entries(extensions)) write(join(profile, "extensions", name), files);
  return profile;
}

export async function modelExtension(setup: object): Promise<Files> {
  const folder = join(root, "test/editor/model-extension");
  return {
    "package.json": read(folder, "package.json"),
    "extension.cjs": await bundle(join(folder, "extension.ts")),
    "setup.json": JSON.stringify(setup),
  };
}

/** One CommonJS file, as the extension host loads them. */
export async function bundle(entry: string) {
  const { outputFiles } = await esbuild.build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    platform: "node",
    format: "cjs",
    mainFields: ["module", "main"],
    external: ["vscode"],
    define: { "import.meta.url": "importMetaUrl" },
    banner: { js: `const importMetaUrl = require("node:url").pathToFileURL(${JSON.stringify(entry)}).href;` },
  });
  return outputFiles.map((file) => file.text).join("");
}

export function packagedVsix() {
  if (process.env.RALPH_VSIX) return resolve(process.env.RALPH_VSIX);
  const { name, version } = JSON.parse(read(root, "package.json"));
  const vsix = join(root, `${name}-${version}.vsix`);
  if (!existsSync(vsix)) throw new Error(`There is no ${vsix}. Run "npm run package", or set RALPH_VSIX.`);
  return vsix;
}
