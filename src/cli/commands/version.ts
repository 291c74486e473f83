import { type Invocation, PROGRAM } from "../invocation.ts";
import { version } from "../version.ts";

export async function perform({ flags, output }: Invocation<{ short: boolean }>): Promise<number> {
  const facts = {
    version: version(),
    node: process.version,
    platform: `${process.platform}/${process.arch}`,
  };
  const whole = `${PROGRAM} ${facts.version} (Node ${facts.node}, ${facts.platform})`;
  output.printResult(facts, [flags.short ? facts.version : whole]);
  return 0;
}
