import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { findProgram, programsNamed } from "../shell/programs.ts";

const windows = process.platform === "win32";

/** A runtime for the extension, which has none of its own: a Copilot CLI, else the one beside our CLI. */
export async function findRuntime(): Promise<string | undefined> {
  return copilotCli() ?? (await besideOurCli());
}

function copilotCli(): string | undefined {
  // The SDK cannot spawn a .cmd or .bat shim.
  const found = [...programsNamed("copilot", ".EXE")];
  // Copilot Chat puts a stand-in on PATH that only offers to install the CLI.
  return found.find((path) => !/github\.copilot-chat/i.test(path));
}

async function besideOurCli(): Promise<string | undefined> {
  const command = findProgram("copilot-ralph");
  if (!command) return undefined;
  // The command is a link into the package, or a shim beside the node_modules that holds it.
  const origins = [await realpath(command), join(dirname(command), "node_modules", "copilot-ralph", "bin")];
  const folders = origins.flatMap(
    (origin) => createRequire(origin).resolve.paths("@github/copilot-sdk") ?? [],
  );
  const systems = process.platform === "linux" ? ["linux", "linuxmusl"] : [process.platform];
  const file = windows ? "copilot-runtime.exe" : "copilot-runtime";
  return folders
    .flatMap((folder) =>
      systems
        .map((system) => `${system}-${process.arch}`)
        .map((target) => join(folder, "@github", `copilot-sdk-${target}`, "prebuilds", target, file)),
    )
    .find((path) => existsSync(path));
}
