const FILE_NAME =
  /^(?:[\w@.-]+\.(?:[cm]?[jt]sx?|jsonc?|mdx?|ya?ml|toml|txt|py|go|rs|rb|java|kt|swift|cs|php|[ch](?:pp)?|sh|sql|s?css|html?|vue|svelte|xml|ini|cfg|lock|mod|proto|prisma|graphql|tf|dart|exs?|csv)|Makefile|Dockerfile|README|\.(?:env|git)[\w.]+)$/;
const PRODUCT = /^(?:Node|Next|Nuxt|Vue|React|Express|Three|Chart|D3)\.js$/;

/** The relative paths that a text names, in order of first mention. */
export function pathsIn(text: string): string[] {
  const words = text.match(/`[^`\s]+`|[\w@./\\:[\]-]+/g) ?? [];
  const paths = words
    .filter((word) => word.length < 300 && /[./]|file|README/.test(word))
    .flatMap((word) => {
      const path = word.replaceAll(/^`?\[?(?:\.\/)?|(?::\d+){0,2}[.:\]]*`?$|\\/g, "");
      if (/^[/~-]|[:*(){}<>$="']|(?:^|\/)\.\.(?:\/|$)/.test(path) || PRODUCT.test(path)) return [];
      const isFile =
        FILE_NAME.test(path.slice(path.lastIndexOf("/") + 1)) || /\/[^/]+\.[a-z]{1,8}$/.test(path);
      return isFile || (word.startsWith("`") && /^[^@].*[/.](?:.*\/|md$)|^\w[^/]*\//.test(path))
        ? [path]
        : [];
    });
  return [...new Set(paths)];
}
