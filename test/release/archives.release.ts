import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { readZip } from "@vscode/vsce/out/zip.js";
import { execa } from "execa";
import { folderWith, write } from "../support/folders.ts";
import { manifest, root } from "./package.ts";

const agents = readdirSync(join(root, "agents")).map((name) => `agents/${name}`);
const JAR = "dist/vendor/java-proxy-agent/srt-proxy-agent.jar";

/** A copy of the built project that needs no further build, with some clutter in it. */
function builtCopy(fields = {}) {
  const copy = folderWith({ ".env": "KEY=1\n", "dist/standalone/copilot-ralph.exe": "", "PRD.md": "" });
  const parts = readdirSync(root).filter((name) => !/^(\.git|node_modules|dist|test.*)$/.test(name));
  for (const part of [...parts, "dist/extension", "dist/node", "dist/types", "dist/vendor"])
    cpSync(join(root, part), join(copy, part), { recursive: true });
  const scripts = { package: manifest.scripts.package, build: "exit 0" };
  write(copy, { "package.json": JSON.stringify({ ...manifest, scripts, ...fields }) });
  return copy;
}

describe("the .vsix", () => {
  async function packaged(cwd: string, program: string, args: string[]) {
    await execa(program, args, { cwd, preferLocal: true, localDir: root });
    const vsix = join(cwd, `${manifest.name}-${manifest.version}.vsix`);
    const files: Map<string, Buffer> = await readZip(vsix, (name: string) => name.startsWith("extension/"));
    return { size: statSync(vsix).size, files };
  }

  it("holds only what the extension needs, in under 2 MB, though the README has relative links", async () => {
    const cwd = builtCopy();
    write(cwd, { "README.md": "# Ralph\n\n![A run](media/screenshot.png)\n\n[Install](docs/install.md)\n" });
    const { size, files } = await packaged(cwd, "npm", ["run", "package"]);

    const names = [...files.keys()].map((name) => name.replace("extension/", ""));
    const isTranslation = (name: string) => /^l10n\/.*\.json$|^package\.nls\..+\.json$/.test(name);
    const needed = [
      ...agents,
      ...(existsSync(join(root, "CHANGELOG.md")) ? ["changelog.md"] : []),
      ...readdirSync(join(root, "dist/extension"))
        .filter((name) => name.endsWith(".cjs"))
        .map((name) => `dist/extension/${name.toLowerCase()}`),
      "dist/extension/third-party-notices.txt",
      JAR,
      "license.txt",
      "media/activity-bar.svg",
      "media/icon.png",
      "package.json",
      "package.nls.json",
      "readme.md",
    ];
    assert.deepEqual(names.filter((name) => !isTranslation(name)).sort(), needed.sort());
    assert.ok(size < 2_000_000, `${size} bytes`);
  });

  it("passes the Marketplace's rules for a README once it has a repository, as in a release", async () => {
    const cwd = builtCopy({ repository: { url: "https://github.com/example/project" } });
    const { files } = await packaged(cwd, "vsce", ["package", "--no-dependencies"]);

    assert.doesNotMatch(String(files.get("extension/readme.md")), /\]\((docs|media)\//);
  });

  it("has a licence and an icon that the registries take, and runs where the workspace is", () => {
    const icon = readFileSync(join(root, manifest.icon));
    assert.equal(icon.toString("latin1", 1, 4), "PNG");
    assert.ok(Math.min(icon.readUInt32BE(16), icon.readUInt32BE(20)) >= 128);
    assert.deepEqual([manifest.license, manifest.extensionKind], ["MIT", ["workspace"]]);
  });
});

describe("the npm package", () => {
  it("holds the CLI, the library, their types and notices, and nothing else but documentation", async () => {
    const { stdout } = await execa("npm", ["pack", "--dry-run", "--json"], { cwd: builtCopy() });
    const paths: string[] = JSON.parse(stdout)[0].files.map(({ path }: { path: string }) => path);

    const entries = [
      "dist/node/cli.js",
      "dist/node/index.js",
      "dist/node/package.json",
      "dist/types/index.d.ts",
    ];
    for (const path of [...entries, ...agents, JAR, "dist/node/THIRD-PARTY-NOTICES.txt", "LICENSE"])
      assert.ok(paths.includes(path), path);
    // npm always adds the file that `main` names, which is the extension's.
    const expected =
      /^(agents|docs|dist\/(node|types|vendor))\/|^(LICENSE|package\.json|README.*|CHANGELOG\.md)$/;
    assert.deepEqual(
      paths.filter((path) => !expected.test(path) && `./${path}` !== manifest.main),
      [],
    );
  });
});
