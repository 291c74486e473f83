/** A titled part of a prompt, or nothing when there is nothing to say. */
export function section(title: string, body: string | undefined): string {
  return body?.trim() ? `# ${title}\n\n${body.trim()}` : "";
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}
