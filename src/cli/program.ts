import { Command, CommanderError } from "commander";
import { finishedEvent, outcomeOfError } from "../app/no-run.ts";
import { workingFolder } from "../app/working-folder.ts";
import { UserError } from "../user-error.ts";
import { commandNamed, COMMANDS, type CommandRow } from "./command-table.ts";
import { COMMON_FLAGS } from "./flags.ts";
import { type Flags, PROGRAM } from "./invocation.ts";
import { Output } from "./terminal/output.ts";
import { version } from "./version.ts";

const OVERVIEW = `
Examples:
  ${PROGRAM} plan "Add a /health endpoint"
  ${PROGRAM} start
  ${PROGRAM} run "Make the tests pass" --check "npm test"
  ${PROGRAM} start --help

Exit codes: 0 complete, 1 failed, blocked or bad input, 2 cancelled, 3 timed out, 4 limit reached.`;

/** Carries out a command line, and gives the exit code. */
export async function perform(args: readonly string[]): Promise<number> {
  let exitCode = 0;
  const program = bareProgram();
  for (const row of COMMANDS) {
    const command = addCommand(program, row).action(async () => {
      const flags = command.optsWithGlobals<Flags>();
      const { perform } = await row.load();
      const cwd = workingFolder(flags.workingDir);
      exitCode = await perform({ operand: command.args[0], flags, cwd, output: await Output.open(flags) });
    });
  }
  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError && /help|version/.test(error.code)) return error.exitCode;
    const output = await Output.open({ ...program.opts<Flags>(), json: args.includes("--json") });
    const outcome = outcomeOfError(error instanceof CommanderError ? misuse(error, program.args[0]) : error);
    output.printError(outcome);
    if (output.json) output.printJson(finishedEvent(outcome));
    return outcome.exitCode;
  }
}

function bareProgram(): Command {
  const program = new Command(PROGRAM)
    .description("Turns a feature request into a plan, and the plan into checked and reviewed commits.")
    .version(version(), "-V, --version", "Print the version.")
    .helpOption("-h, --help", "Show this help.")
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .addHelpText("after", OVERVIEW)
    .exitOverride();
  for (const flag of COMMON_FLAGS) program.addOption(flag);
  return program.helpCommand("help [command]", "Show a command's options and examples.");
}

function addCommand(program: Command, { usage, summary, flags = [], examples }: CommandRow): Command {
  const command = program.command(usage).description(summary);
  for (const flag of flags) command.addOption(flag);
  const lines = examples.map((example) => `  ${PROGRAM} ${example}`);
  return command.addHelpText("after", ["\nExamples:", ...lines].join("\n"));
}

function misuse({ code, message }: CommanderError, name: string | undefined): UserError {
  // The value of a mistyped option may be a key.
  const cause = message.replace(/^error: /, "").replace(/(unknown option '[^=\n]+)=.*'/, "$1'");
  const remedy =
    code === "commander.excessArguments"
      ? "Put quotes around text that has spaces."
      : `See \`${PROGRAM} ${commandNamed(name) ? `${name} ` : ""}--help\`.`;
  return new UserError(`${cause.charAt(0).toUpperCase()}${cause.slice(1)}\n${remedy}`);
}
