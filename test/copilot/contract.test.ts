import { newCopilotClient, withProvider } from "../../src/copilot/client.ts";
import { backendContract } from "../agent/contract.ts";
import { startProvider } from "../support/provider-server.ts";

backendContract("the Copilot runtime", async (script) => {
  const provider = await startProvider(script);
  const backend = newCopilotClient(withProvider({ baseUrl: provider.url }));
  return {
    backend,
    async stop() {
      await backend.close();
      await provider.close();
    },
  };
});
