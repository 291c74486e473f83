import type { Page } from "playwright-core";
import { until } from "../../support/until.ts";
import type { Ask } from "./link.ts";
import { appears, type Text, textsOf } from "./workbench.ts";

const NEWEST = ".interactive-response.chat-most-recent-response";
const BUTTON = ".chat-command-button .monaco-button";

export function chatVerbs(page: Page, ask: Ask, usualModel: string | undefined) {
  const input = page.locator(".interactive-input-part .monaco-editor").first();
  const chatText = async () => (await textsOf(page.locator(`${NEWEST} > .value`))).join(" ");
  const newestRow = () =>
    page
      .locator(`.monaco-list-row:has(${NEWEST})`)
      .evaluateAll((rows) => rows[0]?.getAttribute("data-index") ?? "");

  async function openChat(model: string | undefined) {
    // Newer versions offer participants only in a local chat.
    const local = "workbench.action.chat.newLocalChat";
    if (!(await input.isVisible()) && (await ask<boolean>("hasCommand", local))) await ask("execute", local);
    await until("the chat has the focus", async () => {
      // A chat that opens after the models were listed has none picked.
      await ask("execute", "workbench.action.chat.open", {
        modelSelector: model && { vendor: "test", id: model },
      });
      return await appears(input.and(page.locator(".focused")));
    });
  }

  return {
    /** Picks the model, types the message and sends it. Resolves when its response has begun. */
    async sendChat(message: string, model = usualModel) {
      const lastWord = input.locator(".view-line", { hasText: message.split(" ").at(-1) ?? "" });
      // Something else may take the focus between two keys.
      await until("the message is typed", async () => {
        await openChat(model);
        await page.keyboard.press("ControlOrMeta+A");
        await page.keyboard.insertText(message);
        return await appears(lastWord.last());
      });
      const before = await newestRow();
      await input.getByRole("textbox").press("Enter");
      await until("the chat has a new response", async () => ![before, ""].includes(await newestRow()));
    },
    /** The newest response as it stands. */
    chatText,
    /** The newest response, once it is complete. */
    async chatReply() {
      await page.locator(`${NEWEST}:not(.chat-response-loading)`).waitFor();
      return await chatText();
    },
    chatButtons: () => textsOf(page.locator(`${NEWEST} ${BUTTON}`)),
    clickChatButton: (label: Text) => page.locator(BUTTON, { hasText: label }).last().click(),
  };
}
