/** A key belongs to one server, and this names it. */
export function originOf(url: string): string {
  return URL.parse(url)?.origin ?? url;
}
