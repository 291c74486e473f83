import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundledPackages, noticeOf } from "../../.github/scripts/notices.mjs";
import { launchProgram, providers } from "../cli/launch.ts";
import { folderWith, read } from "../support/folders.ts";
import { diligent, landed, projectWith } from "../support/project.ts";
import { root, titlesIn } from "./package.ts";

describe("the bundles", () => {
  const serve = providers();

  it("add no signal listener to a program that imports the library and runs a plan", async () => {
    const { url } = await serve(diligent);
    const cwd = projectWith(["A-1"]);
    const program = `
      const signals = [];
      process.on("newListener", (name) => /^SIG/.test(String(name)) && signals.push(name));
      const { newCopilotClient, runPlan, withModel, withProvider } = await import(process.argv[1]);
      const backend = newCopilotClient(withModel("scripted"), withProvider({ baseUrl: process.argv[2] }));
      await runPlan({ backend });
      console.log(JSON.stringify(signals));`;
    const library = pathToFileURL(join(root, "dist/node/index.js")).href;
    const args = ["--input-type=module", "--eval", program, library, url];
    const { stdout, stderr } = await launchProgram(cwd, process.execPath, args).ended;

    assert.deepEqual(landed(cwd), ["A-1"], stderr);
    assert.deepEqual(JSON.parse(stdout), []);
  });

  it("each carry the notices of what is in them, and of nothing else", () => {
    const names = ["zod", "atomically", "commander", "@github/copilot-sdk", "when-exit", "mocha"];
    const listed = (bundle: string) => {
      const titles = titlesIn(read(root, `dist/${bundle}/THIRD-PARTY-NOTICES.txt`));
      return names.filter((name) => titles.includes(name));
    };
    assert.deepEqual(listed("node"), ["zod", "atomically", "commander", "@github/copilot-sdk"]);
    assert.deepEqual(listed("extension"), ["zod", "atomically", "@github/copilot-sdk"]);
  });
});

describe("licence notices", () => {
  const packageWith = (fields: object, files = {}) =>
    folderWith({ "package.json": JSON.stringify({ name: "pad", version: "1.0.0", ...fields }), ...files });

  it("go to the innermost package of each file that left code in the output", () => {
    const inputs = {
      "node_modules/a/node_modules/@b/c/lib/x.js": { bytesInOutput: 9 },
      "node_modules/shaken/index.js": { bytesInOutput: 0 },
      "src/index.ts": { bytesInOutput: 9 },
    };
    assert.deepEqual(bundledPackages({ outputs: { out: { inputs } } }), ["node_modules/a/node_modules/@b/c"]);
  });

  it("are a package's own files, else the standard text of the licence that it names", () => {
    const own = packageWith({ license: "Apache-2.0" }, { LICENSE: "Terms.", "NOTICE.md": "Credit." });
    assert.deepEqual(noticeOf(own), { title: "pad 1.0.0 (Apache-2.0)", text: "Terms.\nCredit." });
    const bare = packageWith({ license: "MIT", author: { name: "Ada" } });
    assert.match(noticeOf(bare).text, /Copyright \(c\) Ada\n\nPermission is hereby granted/);
  });

  it("stop the build at a package with no licence", () => {
    assert.throws(() => noticeOf(packageWith({})), /pad has no licence file/);
  });
});
