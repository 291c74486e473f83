const SCRIPT_THAT_SHIPS = /^(?:deploy|publish|release)(?![a-z])(?!.*(?:test|check|lint|dry))/;
const HARMFUL = [
  /^git(?: -[Cc] \S+| -\S+)* (?:push|pull|commit|merge|rebase|reset|clean|checkout|switch|restore|stash)(?: |$)/,
  /^(?:sudo|doas|su|ssh|scp|sftp|systemctl|reboot|shutdown|pkill|killall)(?: |$)|^rsync .*\S:/,
  /^(?:apt|apt-get|dnf|yum|brew|choco|winget) (?:install|remove|upgrade)|^(?:npm|pnpm) (?:i|install|add) .*(?:-g|--global)(?: |$)/,
  /^(?:cargo|poetry|uv|vsce|twine|gem|mvnw?|gradlew?|dotnet nuget) (?:\S+ )*(?:publish|upload|push|deploy)(?: |$)/,
  /^(?:docker|podman)(?: \S+)* (?:push|--push|prune)(?: |$)|^gh \S+ (?:create|merge|close|delete|edit|upload|comment|run)(?: |$)/,
  /^(?:terraform|tofu|pulumi|cdk|sam|serverless|kubectl|helm|aws|az|azd|gcloud|firebase|fly|flyctl|netlify|wrangler|railway|heroku|supabase|eas)(?: \S+)* (?:apply|destroy|deploy|publish|up|push|create|update|delete|install|upgrade|uninstall|rollout|sync|cp|rm|submit)(?:[ -]|$)/,
  /^vercel(?! build)|^prisma (?:migrate (?:reset|deploy)|db push)|(?:^| )db:(?:reset|drop|push)(?: |$)/,
  /^rm (?:\S+ )*(?:~|\$HOME|\.\.|\/(?!tmp\/.))/,
];

/**
 * Whether a command ships, rewrites git's state or changes the machine. A check runs on every attempt, before any
 * review, so these are left to a person. `script` is the package script or the file that it runs.
 */
export function doesHarm(line: string, script: string): boolean {
  if (/^(?!sudo ).* --(?:dry-run|help|version)(?:[ =]|$)/.test(line)) return false;
  return SCRIPT_THAT_SHIPS.test(script) || HARMFUL.some((pattern) => pattern.test(line));
}
