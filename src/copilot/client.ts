import type { Backend } from "../agent/backend.ts";
import { keepSecret } from "../shell/secrets.ts";
import { Connection } from "./connection.ts";
import { CopilotConversation } from "./conversation.ts";
import { pickCopilotModel, pickProviderModel } from "./models.ts";
import { type Provider, checkedProvider } from "./provider.ts";

export interface ClientOption {
  model?: string | undefined;
  provider?: Provider | undefined;
  runtime?: string | undefined;
}

/** The model to use. On Azure it is the deployment's name. */
export function withModel(model: string | undefined): ClientOption {
  return { model };
}

/** A provider of your own in place of GitHub Copilot. Nothing is then sent to GitHub. */
export function withProvider(provider: Provider | undefined): ClientOption {
  return { provider: provider && checkedProvider(provider) };
}

/** The path of a Copilot CLI or runtime to use in place of the one that comes with the SDK. */
export function withRuntime(runtime: string | undefined): ClientOption {
  return { runtime };
}

export interface CopilotBackend extends Backend {
  /** Starts the runtime in the background, so that the first request need not wait for it. */
  warmUp(): void;
}

/** A back end on the Copilot SDK. Its runtime starts on first use, and runs may share it. */
export function newCopilotClient(...options: ClientOption[]): CopilotBackend {
  const { model, provider, runtime } = options.reduce((all, option) => ({ ...all, ...option }), {});
  keepSecret(provider?.bearerToken ?? provider?.apiKey);
  const connection = new Connection(provider, runtime);
  return {
    model,
    async pickModel(wanted, signal) {
      const names = wanted.length === 0 && model ? [model] : wanted;
      return provider ? pickProviderModel(names) : pickCopilotModel(names, await connection.models(signal));
    },
    warmUp: () => void connection.start(),
    open: (setup) => CopilotConversation.open(connection, setup),
    close: () => connection.close(),
  };
}
