// Runs inside VS Code: the entry point of the extension that `runInHost` makes of a suite.
import * as vscode from "vscode";

export interface Results {
  passed: string[];
  failed: string[];
}

export function activate(context: vscode.ExtensionContext) {
  const run = (mochaUrl: string) => runSuite(mochaUrl, context.asAbsolutePath("suite.cjs"));
  context.subscriptions.push(vscode.commands.registerCommand("suite.run", run));
}

async function runSuite(mochaUrl: string, file: string) {
  const { default: Mocha }: { default: typeof import("mocha") } = await import(mochaUrl);
  const results: Results = { passed: [], failed: [] };
  await new Promise((resolve) => {
    new Mocha({ timeout: 30_000, reporter: "min" })
      .addFile(file)
      .run(resolve)
      .on("pass", (test) => results.passed.push(test.fullTitle()))
      .on("fail", (test, error) => results.failed.push(`${test.fullTitle()}\n${error.stack}`));
  });
  return results;
}
