import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { defaultOf, OPTIONS } from "../../src/app/options.ts";
import { RALPH_TOOLS } from "../../src/app/ralph-tools.ts";
import { read } from "../support/folders.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const manifest = read(root, "package.json");
const strings = JSON.parse(read(root, "package.nls.json"));
const { contributes } = JSON.parse(
  manifest.replaceAll(/"%([\w.]+)%"/g, (_, key) => JSON.stringify(strings[key] ?? null)),
);
const settings = Object.assign(
  {},
  ...contributes.configuration.map((group: { properties: object }) => group.properties),
);
const backEnd = Object.keys(settings).filter((name) => /^ralph\.(backend|runtimePath|provider\.)/.test(name));

describe("package.json", () => {
  const options = Object.entries(OPTIONS).filter(([, option]) => option.setting !== false);

  it("has a setting for each option, with its default, bounds and description", () => {
    assert.deepEqual(
      Object.keys(settings).sort(),
      [...options.map(([name]) => `ralph.${name}`), ...backEnd].sort(),
    );
    for (const [name, option] of options) {
      const setting = settings[`ralph.${name}`];
      const unset = option.kind === "list" ? [] : option.kind === "count" ? null : "";
      assert.deepEqual(setting.default, defaultOf(option, "start") ?? unset, name);
      assert.equal(setting.maximum, "max" in option ? option.max : undefined, name);
      assert.ok(setting.description.startsWith(option.description), name);
    }
  });

  it("lets no repository loosen safety, or name a program or a provider", () => {
    const guarded = Object.keys(settings).filter((name) =>
      /^ralph\.(allow|approve|sandbox|check$)/.test(name),
    );
    for (const name of [...guarded, ...backEnd])
      assert.match(settings[name].scope, /^(application|machine)$/, name);
  });

  it("declares the tools as they are served, under the names that the Coordinator's file uses", () => {
    const declared = contributes.languageModelTools.map((tool: Record<string, unknown>) => [
      tool.name,
      tool.modelDescription,
      tool.inputSchema,
    ]);
    assert.deepEqual(
      declared,
      Object.entries(RALPH_TOOLS).map(([name, tool]) => [name, tool.description, tool.inputSchema]),
    );
    for (const { toolReferenceName } of contributes.languageModelTools)
      assert.ok(
        read(root, "agents/ralph-coordinator.agent.md").includes(
          `copilot-ralph.copilot-ralph/${toolReferenceName}\n`,
        ),
      );
  });

  it("uses each string of package.nls.json, and no other", () => {
    const used = new Set([...manifest.matchAll(/"%([\w.]+)%"/g)].map(([, key]) => key));
    assert.deepEqual(used, new Set(Object.keys(strings)));
  });

  it("has each command and setting in the manual", () => {
    const manual = read(root, "docs/editor.md");
    const names = [
      ...contributes.commands.map(({ title }: { title: string }) => title),
      ...Object.keys(settings),
    ];
    assert.deepEqual(
      names.filter((name) => !manual.includes(name)),
      [],
    );
  });
});
