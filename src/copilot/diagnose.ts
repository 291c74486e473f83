import * as z from "zod";
import { type Finding, finding, type Seen } from "../shell/finding.ts";
import { keepSecret, mask } from "../shell/secrets.ts";
import { messageOf, UserError } from "../user-error.ts";
import { Connection } from "./connection.ts";
import { withDeadline } from "./deadline.ts";
import { failureOf } from "./failure.ts";
import { pickCopilotModel, pickProviderModel } from "./models.ts";
import { describeProvider, type Provider, checkedProvider } from "./provider.ts";

const listingSchema = z.object({ data: z.array(z.object({ id: z.string() })).min(1) });
const MAX_NAMED = 8;

const PROBE_TIMEOUT_MS = 10_000;

/** Whether the runtime starts and a model can be reached. It spends no tokens. */
export async function diagnose(
  provider: Provider | undefined,
  model: string | undefined,
  runtime?: string,
): Promise<Finding[]> {
  const connection = new Connection(provider, runtime);
  const wanted = model ? [model] : [];
  try {
    const started = await finding("Runtime", async () => {
      const { version } = await withDeadline((await connection.client()).getStatus());
      return `Copilot runtime ${version}`;
    });
    if (provider) return [started, await finding("Provider", () => probe(checkedProvider(provider), wanted))];
    if (!started.ok) return [started];
    const signIn = await finding("Sign-in", async () => `Signed in as ${await connection.account()}`);
    if (!signIn.ok) return [started, signIn];
    return [
      started,
      signIn,
      await finding("Model", async () => pickCopilotModel(wanted, await connection.models())),
    ];
  } finally {
    await connection.close();
  }
}

/** Asks for the list of models, which is free and needs the key. */
async function probe(provider: Provider, wanted: string[]): Promise<string | Seen> {
  keepSecret(provider.bearerToken ?? provider.apiKey);
  const model = pickProviderModel(wanted);
  const { url, headers } = listingRequest(provider);
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const response = await fetch(url, { headers, signal, redirect: "manual" }).catch((error: Error) => {
    const cause = messageOf(error.cause ?? error) || error.message;
    throw new UserError(
      `Nothing answers at ${provider.baseUrl}: ${cause}. Check that the server is running there.`,
    );
  });
  const { status } = response;
  if (response.ok) return lookForModel(provider, model, await response.json().catch(() => undefined));
  if (status === 404)
    return `${describeProvider(provider)} answers, but lists no models, so the key is untried`;
  throw new UserError(failureOf({ status, codes: [], text: await response.text() }, model, provider).message);
}

/** A list may be partial, add a tag or a date to a name, or on Azure leave out deployments. So this only warns. */
function lookForModel(provider: Provider, model: string, listing: unknown): Seen {
  const answers = `${describeProvider(provider)} answers`;
  const ids = listingSchema.safeParse(listing).data?.data.map(({ id }) => id);
  if (!ids || provider.type === "azure" || ids.some((id) => id.includes(model))) return { detail: answers };
  const some = ids.slice(0, MAX_NAMED).join(", ");
  return {
    detail: mask(`${answers}, but does not list ${model}. Among its models: ${some}.`),
    warning: true,
  };
}

function listingRequest({ type, baseUrl, apiKey, bearerToken, azure }: Provider): {
  url: string;
  headers: Record<string, string>;
} {
  const key = (name: string, prefix = ""): Record<string, string> => {
    if (bearerToken) return { authorization: `Bearer ${bearerToken}` };
    return apiKey ? { [name]: prefix + apiKey } : {};
  };
  switch (type) {
    case "azure": {
      const route = azure ? `/openai/models?api-version=${azure.apiVersion}` : "/models";
      return { url: (azure ? baseUrl.replace(/\/openai$/, "") : baseUrl) + route, headers: key("api-key") };
    }
    case "anthropic":
      return {
        url: `${baseUrl}/v1/models`,
        headers: { ...key("x-api-key"), "anthropic-version": "2023-06-01" },
      };
    default:
      return { url: `${baseUrl}/models`, headers: key("authorization", "Bearer ") };
  }
}
