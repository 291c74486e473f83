// `npm run demo`: plans and runs one feature in a sample project, through the built CLI.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describeProvider, providerFrom } from "../../src/copilot/provider.ts";
import { messageOf } from "../../src/user-error.ts";
import { startProvider } from "../support/provider-server.ts";
import { GOAL, healthScript, makeSample } from "./sample.ts";

const cli = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));

const SCRIPTED = `No provider is configured, so the model is a script on this machine: no AI, no network, no cost.
It makes two mistakes on purpose, one for a check to catch and one for the review, which is scripted too.
Git, the tests, the loop and the Copilot runtime are real. Token counts are estimates.
For a real model, set COPILOT_PROVIDER_BASE_URL, or run \`npm run demo -- --copilot\`.`;

async function demo() {
  if (!existsSync(cli)) throw new Error("The CLI is not built. Run `npm run build` first.");
  const provider = providerFrom({}, process.env);
  const isReal = provider !== undefined || process.argv.includes("--copilot");
  const scripted = isReal ? undefined : await startProvider(healthScript);
  const env = {
    ...process.env,
    ...(scripted && { COPILOT_PROVIDER_BASE_URL: scripted.url, COPILOT_MODEL: "scripted" }),
  };
  const cwd = makeSample(mkdtempSync(join(tmpdir(), "ralph-demo-")));

  const run = async (program: string, args: string[], output: "inherit" | "ignore" = "inherit") => {
    const child = spawn(program, args, {
      cwd,
      env,
      stdio: [isReal ? "inherit" : "ignore", output, "inherit"],
    });
    const [code] = await once(child, "close");
    return code ?? 1;
  };
  const ralph = (...args: string[]) => {
    console.log(
      `\n$ copilot-ralph ${args.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ")}`,
    );
    return run(process.execPath, [cli, ...args]);
  };

  console.log(
    isReal ? `The model comes from ${describeProvider(provider)}, and its tokens are yours.` : SCRIPTED,
  );
  console.log(`The sample project, a small server with one test, is in ${cwd}`);
  const code = (await ralph("plan", GOAL)) || (await ralph("start"));
  await scripted?.close();
  if (code !== 0) return code;

  await run(process.execPath, [cli, "clean"], "ignore");
  console.log("\n$ git log");
  return run("git", ["--no-pager", "log", "--format=%h %s%n%w(0,8,8)%(trailers)"]);
}

process.exitCode = await demo().catch((error: unknown) => {
  console.error(messageOf(error));
  return 1;
});
