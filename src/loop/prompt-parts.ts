/** A titled part of a prompt, or nothing when there is nothing to say. */
export function section(title: string, body: string | undefined): string {
  return body?.trim() ? `# ${title}\n\n${body.trim()}` : "";
}

export function joined(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** In a fence that the text cannot close. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}
