import type { Options } from "../app/settings.ts";
import type { ProviderOptions } from "../copilot/provider.ts";
import type { Output, OutputFlags } from "./terminal/output.ts";

export const PROGRAM = "copilot-ralph";

/** The flags that were given, as they were typed. `settingsFrom` checks them. */
export interface Flags extends Options, ProviderOptions, OutputFlags {
  workingDir?: string;
  plan?: string;
  dryRun?: boolean;
}

/** What a command's `perform` is given. `Own` is the flags that no other command has. */
export interface Invocation<Own = object> {
  operand: string | undefined;
  flags: Flags & Partial<Own>;
  /** The project's folder. */
  cwd: string;
  output: Output;
}
