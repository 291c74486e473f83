// What a loop's requests would cost, counted on the bodies that reach a loopback provider.
import { approveAll, CopilotClient } from "@github/copilot-sdk";
import { countTokens } from "gpt-tokenizer";
import { runPlan } from "../../src/index.ts";
import { startProvider, type WireRequest } from "../support/provider-server.ts";
import type { Script } from "../support/script.ts";
import { sum } from "./table.ts";

export interface Bill {
  requests: number;
  input: number;
  /** With cached tokens at a tenth. */
  weighted: number;
  largest: number;
}

const TOKENS_AROUND_A_MESSAGE = 4;
/** Providers cache no prefix that is shorter. */
const SHORTEST_CACHED = 1024;

/** Runs the plan in `cwd` with default settings, on the real Copilot runtime. */
export function billOfRalph(cwd: string, script: Script) {
  return billFor(script, async (baseUrl) => {
    const { outcome, reason } = await runPlan({ cwd, baseUrl, model: "scripted", allowCommand: ["node"] });
    if (outcome !== "complete") throw new Error(reason);
  });
}

/** One conversation with the SDK's own prompt, tools and compaction, for which one line passes as a summary. */
export function billOfSdk(cwd: string, prompt: string, script: Script) {
  const summarising: Script = (seen) =>
    seen.lastMessage.startsWith("Please create a detailed summary") ? "The work goes well." : script(seen);
  return billFor(summarising, async (baseUrl) => {
    const env = { ...process.env, COPILOT_DISABLE_KEYTAR: "1", TMPDIR: process.env.HOME };
    const client = new CopilotClient({
      useLoggedInUser: false,
      workingDirectory: cwd,
      env,
      logLevel: "none",
    });
    try {
      const session = await client.createSession({
        model: "scripted",
        provider: { type: "openai", baseUrl },
        workingDirectory: cwd,
        onPermissionRequest: approveAll,
      });
      await session.sendAndWait({ prompt }, 10 * 60_000);
    } finally {
      await client.forceStop();
    }
  });
}

async function billFor(script: Script, loop: (baseUrl: string) => Promise<void>): Promise<Bill> {
  const provider = await startProvider(script);
  await loop(provider.url).finally(() => provider.close());
  const cache: Prefix = { tokens: 0, longer: new Map() };
  const costs = provider.raw.map(({ body }) => costOf(body, cache));
  return {
    requests: costs.length,
    input: sum(costs.map(({ input }) => input)),
    weighted: sum(costs.map(({ input, cached }) => input - cached * 0.9)),
    largest: Math.max(...costs.map(({ input }) => input)),
  };
}

/** A run of parts that some request began with. */
interface Prefix {
  tokens: number;
  longer: Map<string, Prefix>;
}

/** Cached are the tools and the whole messages that an earlier request began with too. */
function costOf({ tools = [], messages }: WireRequest, cache: Prefix) {
  let [prefix, cached] = [cache, 0];
  for (const part of [JSON.stringify(tools), ...messages.map(textOf)]) {
    const known = prefix.longer.get(part);
    const next = known ?? {
      tokens: prefix.tokens + countTokens(part) + TOKENS_AROUND_A_MESSAGE,
      longer: new Map(),
    };
    prefix.longer.set(part, next);
    prefix = next;
    if (known && known.tokens >= SHORTEST_CACHED) cached = known.tokens;
  }
  return { input: prefix.tokens, cached };
}

function textOf(message: WireRequest["messages"][number] & { tool_calls?: { function: object }[] }) {
  const { content, tool_calls: calls = [] } = message;
  const text = Array.isArray(content) ? content.map((part) => part.text).join("") : (content ?? "");
  return text + calls.flatMap((call) => Object.values(call.function)).join(" ");
}
