const providers =
  "OPENAI|ANTHROPIC|CLAUDE_CODE|COPILOT|AZURE_AI|GEMINI|MISTRAL|GROQ|DEEPSEEK|OPENROUTER|XAI|TOGETHER|FIREWORKS|COHERE|OLLAMA";
const providerVariable = new RegExp(
  `^(?:(?:\\w+_)?(?:${providers})_(?:\\w+_)?(?:KEY|TOKEN)|(?:GH|GITHUB)_(?:\\w+_)?(?:TOKEN|PAT)|GOOGLE_API_KEY|AWS_BEARER_TOKEN_BEDROCK)$`,
  "i",
);

/** Local servers take placeholder keys such as `x` or `not-needed`, and hiding those would garble text. */
const placeholder = /^(.{0,7}|[a-z]{0,15}|lm-studio|not-(needed|used|required)|no-key(-required)?)$/;

const kept = new Set<string>();
const lent = new Set<string>();

/** Registers a key that came from an option or from secret storage. */
export function keepSecret(value: string | undefined): void {
  if (value) kept.add(value);
}

/** Registers a token that commands need, such as a private registry's, but that must not be shown. */
export function lendSecret(value: string): void {
  lent.add(value);
}

/** The text with every registered key, and the value of every provider variable, hidden. */
export function mask(text: string): string {
  return masker()(text);
}

/** `mask` with the secrets known now. Reading the environment is too dear to do for each streamed word. */
export function masker(): (text: string) => string {
  const known = secrets(lent);
  return (text) => known.reduce((masked, secret) => masked.replaceAll(secret, "***"), text);
}

/** The variables that neither are a provider's key nor hold a copy of one. */
export function withoutSecrets(variables: [string, string][]): [string, string][] {
  const known = secrets();
  const holdsKey = (value: string): boolean => known.some((secret) => value.includes(secret));
  // A made-up key for a local server can also be the name of a folder.
  return variables.filter(
    ([name, value]) => /^(PATH|HOME)$/i.test(name) || !(providerVariable.test(name) || holdsKey(value)),
  );
}

/** Longest first, so that a key that contains another is hidden whole. */
function secrets(further: Iterable<string> = []): string[] {
  const fromVariables = Object.keys(process.env)
    .filter((name) => providerVariable.test(name))
    .map((name) => process.env[name] ?? "");
  return [...kept, ...fromVariables, ...further]
    .map((secret) => secret.trim())
    .filter((secret) => !placeholder.test(secret))
    .sort((a, b) => b.length - a.length);
}

/** Whether a file of this name holds a project's own secrets. Templates such as `.env.example` do not. */
export function isEnvFile(name: string): boolean {
  return /^\.env(rc|\..+)?$/i.test(name) && !/\.(example|sample|template|dist)$/i.test(name);
}
