// The caller of a tool is a model, so its word grants nothing. The client shows an elicitation to the user itself.
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { Ask } from "../../loop/run/questions.ts";
import { plainText } from "../../shell/plain-text.ts";
import { mask } from "../../shell/secrets.ts";
import type { OpenQuestion } from "../wording/open-questions.ts";
import { isApproval } from "../wording/questions.ts";

type Server = McpServer["server"];

const ANSWER_TIMEOUT_MS = 24 * 3_600_000;

/** A question waits for `ralph_start` to answer it. An approval that nobody could confirm takes its safe answer. */
export function askThrough(server: Server): Ask {
  return (question) =>
    isApproval(question) && !canElicit(server) ? Promise.resolve(undefined) : new Promise(() => {});
}

/** `declined` is also what a client says when it has no user, as under `copilot -p`. */
export async function confirmWithUser(
  server: Server,
  { text, detail, choices }: OpenQuestion,
  answer: string,
  options: RequestOptions,
): Promise<"confirmed" | "declined" | "unanswered"> {
  if (!canElicit(server)) return "unanswered";
  const label = choices.find((choice) => choice.answer === answer)?.label ?? answer;
  const message = [text, detail, `Your agent says that your answer is: ${label}`]
    .filter(Boolean)
    .join("\n\n");
  const confirmed = { type: "boolean", title: "That is my answer", default: false } as const;
  const { action, content } = await server.elicitInput(
    {
      message: mask(plainText(message)),
      requestedSchema: { type: "object", properties: { confirmed }, required: ["confirmed"] },
    },
    { ...options, timeout: ANSWER_TIMEOUT_MS },
  );
  if (action === "decline") return "declined";
  return action === "accept" && content?.["confirmed"] === true ? "confirmed" : "unanswered";
}

function canElicit(server: Server): boolean {
  return server.getClientCapabilities()?.elicitation?.form !== undefined;
}
