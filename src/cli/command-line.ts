import { quote } from "../shell/quote.ts";
import { commandNamed } from "./command-table.ts";
import { COMMON_FLAGS, type Flag } from "./flags.ts";
import { type Flags, PROGRAM } from "./invocation.ts";

/** A command to suggest, with those of the user's flags that it takes too. A key is left for them to fill in. */
export function commandLine(name: string, operand: string | undefined, flags: Flags): string {
  const taken = commandNamed(name)?.flags ?? [];
  const given: Record<string, unknown> = { ...flags, azureApiKey: flags.azureApiKey && "YOUR_KEY" };
  const words = [...taken, ...COMMON_FLAGS].flatMap((flag) => wordsOf(flag, given[flag.attributeName()]));
  return [PROGRAM, name, ...(operand === undefined ? [] : [operand]), ...words].map(quote).join(" ");
}

function wordsOf({ long = "", negate }: Flag, value: unknown): string[] {
  if (typeof value === "boolean") return value === negate ? [] : [long];
  return [value].flat().flatMap((each) => (typeof each === "string" && !negate ? [long, each] : []));
}
