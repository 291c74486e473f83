import assert from "node:assert/strict";
import { pickCopilotModel, pickProviderModel } from "../../src/copilot/models.ts";

const offered = [
  { id: "gpt-5-mini", name: "GPT-5 mini" },
  { id: "claude-sonnet-4.5", name: "Claude Sonnet 4.5" },
  { id: "gemini-3-pro", name: "Gemini 3 Pro (Preview)" },
  { id: "claude-opus-4.5", name: "Claude Opus 4.5", policy: { state: "disabled" } },
];

describe("picking a model", () => {
  it("takes the first that Copilot offers, by id or display name", () => {
    const pick = (...wanted: string[]) => pickCopilotModel(wanted, offered);
    assert.equal(pick(), "gpt-5-mini");
    assert.equal(pick("gone", "Claude Sonnet 4.5 (copilot)", "gpt-5-mini"), "claude-sonnet-4.5");
    assert.equal(pick("Claude Opus 4.5 (copilot)", "Gemini 3 Pro (Preview) (copilot)"), "gemini-3-pro");
    assert.equal(pick("gemini 3 pro (preview)"), "gemini-3-pro");
  });

  it("lists what is on offer when nothing matches", () => {
    const message =
      /does not offer gone.*--model, or wherever you named that one: gpt-5-mini, claude-sonnet-4.5, gemini-3-pro\.$/;
    assert.throws(() => pickCopilotModel(["gone"], offered), { name: "UserError", message });
  });

  it("gives a provider an id, never a display name", () => {
    assert.equal(pickProviderModel([]), "gpt-5-mini");
    assert.equal(pickProviderModel(["Claude Sonnet 4.5 (copilot)", "llama3.2"]), "llama3.2");
    assert.throws(() => pickProviderModel(["GPT-5 (copilot)"]), { name: "UserError", message: /--model/ });
  });
});
