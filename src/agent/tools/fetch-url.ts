import * as z from "zod";
import { clip } from "../../shell/clip.ts";
import { hostWithPort } from "../../shell/hosts.ts";
import { messageOf } from "../../user-error.ts";
import { defineTool, type ToolDefinition } from "./tool.ts";

const MAX_REDIRECTS = 5;
const MAX_SOURCE_CHARS = 2 ** 21;
const MAX_CHARS = 20_000;
const TIMEOUT_MS = 30_000;

/** `host` comes with its port, since an allowance may be for one port only. */
export type MayReach = (host: string, signal: AbortSignal) => Promise<boolean>;

export function fetchUrlTool(mayReach: MayReach, timeoutMs = TIMEOUT_MS): ToolDefinition {
  return defineTool({
    name: "fetch_url",
    description: "Read a web page as text.",
    schema: z.object({ url: z.string() }),
    subject: ({ url }) => url,
    async run({ url }, { signal, maxChars }) {
      if (!URL.canParse(url)) throw new Error("Give a whole address, beginning with https://.");
      const response = await follow(new URL(url), mayReach, signal, timeoutMs);
      const text = clip(await pageText(response), Math.min(maxChars, MAX_CHARS));
      return response.ok ? text : { ok: false, text: `HTTP ${response.status}\n${clip(text, 500)}` };
    },
  });
}

/** Redirects are followed by hand, since each may lead to a host that is not allowed. */
async function follow(
  start: URL,
  mayReach: MayReach,
  signal: AbortSignal,
  timeoutMs: number,
): Promise<Response> {
  const allowed = new Set<string>();
  let url = start;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    if (!/^https?:$/.test(url.protocol)) throw new Error("Only http and https addresses can be fetched.");
    const host = hostWithPort(url);
    if (!allowed.has(host) && !(await mayReach(host, signal)))
      throw new Error(`The user has not allowed ${host}.`);
    allowed.add(host);
    const response = await request(url, AbortSignal.any([signal, timeLimit(timeoutMs)]));
    const next = response.headers.get("location");
    if (!next || response.ok) return response;
    await response.body?.cancel();
    url = new URL(next, url);
  }
  throw new Error("The page redirects too often.");
}

/** Node 20 collects a timeout that has no listener, even one that `AbortSignal.any` waits for. */
function timeLimit(ms: number): AbortSignal {
  const signal = AbortSignal.timeout(ms);
  signal.addEventListener("abort", () => {}, { once: true });
  return signal;
}

async function request(url: URL, signal: AbortSignal): Promise<Response> {
  try {
    return await fetch(url, { redirect: "manual", signal });
  } catch (error) {
    // The message of fetch's own error is only "fetch failed".
    const why = messageOf(error instanceof Error ? (error.cause ?? error) : error);
    throw new Error(`${url.host} did not answer. ${why}`, { cause: error });
  }
}

async function pageText(response: Response): Promise<string> {
  const type = response.headers.get("content-type") ?? "text/plain";
  if (!/^text|\b(json|xml|javascript|yaml)\b/i.test(type)) {
    await response.body?.cancel();
    throw new Error(`The page is not text but ${type}.`);
  }
  let text = "";
  for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += chunk;
    if (text.length > MAX_SOURCE_CHARS) break;
  }
  if (!type.includes("html")) return text;
  const { convert } = await import("html-to-text");
  const skipped = ["img", "nav", "footer"].map((selector) => ({ selector, format: "skip" }));
  return convert(text, { wordwrap: false, limits: { maxDepth: 100 }, selectors: skipped });
}
