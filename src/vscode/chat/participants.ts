import * as vscode from "vscode";
import { explain } from "../errors.ts";
import type { Ralph } from "../ralph.ts";
import { rememberModel } from "../runs/model-choice.ts";
import { coordinator } from "./coordinator.ts";
import type { Turn } from "./narrate.ts";
import { planner } from "./planner.ts";
import { Reply } from "./reply.ts";

type Handler = (ralph: Ralph, turn: Turn) => Promise<object | undefined>;

const PARTICIPANTS: Record<string, Handler> = { "ralph.planner": planner, "ralph.coordinator": coordinator };

export function registerParticipants(ralph: Ralph): vscode.Disposable[] {
  return Object.entries(PARTICIPANTS).map(([id, handler]) => {
    const participant = vscode.chat.createChatParticipant(id, async (request, context, stream, token) => {
      const reply = new Reply(stream);
      try {
        await rememberModel(ralph, request.model);
        return { metadata: await handler(ralph, { request, context, reply, token }) };
      } catch (error) {
        const { text, buttons } = explain(ralph, error);
        reply.say(text, "warning");
        reply.buttons(buttons);
        return {};
      }
    });
    participant.iconPath = vscode.Uri.joinPath(ralph.context.extensionUri, "media", "icon.png");
    return participant;
  });
}
