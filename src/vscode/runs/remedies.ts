/**
 * The engine's messages whose remedy is a flag or a variable of the CLI, and what the editor says instead. This is
 * the editor's English bundle, and the other languages are translated from it.
 */
export const EDITOR_REMEDIES: Record<string, string> = {
  "{0} depends on {1}, which is not done. Run that first, or use --until {2}.":
    "{0} depends on {1}, which is not done. Run that first, or use Run Up to Here.",
  "{0} is done, and the tasks after it wait for your approval. Start again with --approve {0}.":
    "{0} is done, and the tasks after it wait for your approval. Start again to give it.",
  "The sandbox kept it from {0}. If it needs that, start again with {1}.":
    "The sandbox kept it from {0}. If it needs that, add it to ralph.allowHost and start again.",
  "Mend it and commit, or go on without it (--allow-failing-checks). If it needs an ignored file such as .env, name that in .worktreeinclude. If it needs a local service, start where you can answer, and let it run outside the sandbox.":
    "Mend it and commit, or go on without it (ralph.allowFailingChecks). If it needs an ignored file such as .env, name that in .worktreeinclude. If it needs a local service, start again, and let it run outside the sandbox.",
  "{0} has {1} still open. Finish it, change it with --revise, or replace it with --force.":
    "{0} has {1} still open. Finish it, change it with Ralph: Revise the Plan, or replace it with Ralph: Plan a Feature.",
  "{0} is there already, and is not a plan. Move it, or replace it with --force, which keeps a copy.":
    "{0} is there already, and is not a plan. Move it, or replace it with Ralph: Plan a Feature, which keeps a copy.",
  "An issue makes a plan of its own, and cannot revise {0}. Replace that with --force, or name another file with --plan.":
    "An issue makes a plan of its own, and cannot revise {0}. Replace that with Ralph: Plan a Feature.",
  "Choose one of these with --model, or wherever you named that one: {0}.":
    "Choose one of these in ralph.model, or wherever you named that one: {0}.",
  "{0} is a display name, and your provider needs a model's id. Give one with --model.":
    "{0} is a display name, and your provider needs a model's id. Give one in ralph.model.",
  "Run `copilot login` or `gh auth login`, set COPILOT_GITHUB_TOKEN, or set a provider of your own with --base-url.":
    "Run `copilot login` or `gh auth login`, set COPILOT_GITHUB_TOKEN, or set a provider of your own in ralph.provider.baseUrl.",
  "Check the key in AZURE_OPENAI_API_KEY or --azure-api-key.":
    "Give the right key with Ralph: Set Provider Key.",
  "Check the key in COPILOT_PROVIDER_API_KEY or COPILOT_PROVIDER_BEARER_TOKEN.":
    "Give the right key with Ralph: Set Provider Key.",
  "No key was sent. Set COPILOT_PROVIDER_API_KEY. It is not sent while COPILOT_PROVIDER_BASE_URL names another server.":
    "No key was sent. Give one with Ralph: Set Provider Key.",
  "Check the endpoint, the API version, and that {0} is the name of a deployment (--model).":
    "Check the endpoint, the API version, and that {0} is the name of a deployment (ralph.model).",
  "Check that the model {0} is on offer there, or choose another with --model or wherever you named it.":
    "Check that the model {0} is on offer there, or choose another in ralph.model or wherever you named it.",
  "COPILOT_OFFLINE is set, so GitHub Copilot is out of reach. Unset it and sign in, or set a provider with --base-url or COPILOT_PROVIDER_BASE_URL.":
    "COPILOT_OFFLINE is set, so GitHub Copilot is out of reach. Unset it and sign in, or set a provider in ralph.provider.baseUrl.",
};
