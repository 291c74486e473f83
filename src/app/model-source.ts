import type { Backend } from "../agent/backend.ts";
import { newCopilotClient, withModel, withProvider } from "../copilot/client.ts";
import { type Provider, providerFrom, type ProviderOptions } from "../copilot/provider.ts";
import { keepSecret } from "../shell/secrets.ts";

/** Where models come from, by the options and the environment. */
export interface ModelSource {
  /** Undefined means GitHub Copilot. */
  provider: Provider | undefined;
  /** It ranks below every option that names a model, and above the agent files. */
  model: string | undefined;
}

export function modelSourceFrom(options: ProviderOptions, env: NodeJS.ProcessEnv): ModelSource {
  keepSecret(options.azureApiKey);
  return { provider: providerFrom(options, env), model: env.COPILOT_MODEL?.trim() || undefined };
}

/** For a run that is about to begin: the runtime starts at once, so that it is ready when the preflight ends. Close it. */
export function backendFor({ provider, model }: ModelSource): Backend {
  const backend = newCopilotClient(withModel(model), withProvider(provider));
  backend.warmUp();
  return backend;
}
