import { serve } from "../../app/mcp/serve.ts";
import { backendFor, modelSourceFrom } from "../../app/model-source.ts";
import { interruption } from "../interruptions.ts";
import type { Invocation } from "../invocation.ts";
import { settingsOf } from "../run-in-terminal.ts";
import { version } from "../version.ts";

/** Standard output belongs to the protocol, so nothing is printed. */
export async function perform(invocation: Invocation): Promise<number> {
  const { flags, output } = invocation;
  await serve({
    options: { ...flags, cwd: settingsOf(invocation, "start").cwd },
    newBackend: () => backendFor(modelSourceFrom(flags, process.env)),
    version: version(),
    input: process.stdin,
    output: process.stdout,
    signal: AbortSignal.any([interruption(), output.closed]),
  });
  return 0;
}
