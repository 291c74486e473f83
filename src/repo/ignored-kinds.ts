// What an ignored path is, by its name.

/** Installed packages. A file added to one of these can make a check pass that would fail elsewhere. */
export const installation = /^(?:.*?\/)??(?:node_modules|\.?venv|vendor|\.tox|\.yarn|Pods)(?=\/|$)/;
/** Caches that tools keep wherever they run, and check against their sources. */
const toolCache =
  /(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.eslintcache|node_modules\/\.(?:cache|vite|vite-temp|vitest|tmp))(?:\/|$)/;
/** Build folders whose tools check their own freshness. */
const buildCache = /(?:^|\/)(?:target|\.gradle|\.turbo|\.nx|\.parcel-cache|\.zig-cache|\.stack-work)(?:\/|$)/;
/** What an install leaves among the sources. */
export const installRecord =
  /(?:\.egg-info|\.husky|\.pnp\.[\w.]+|\.pnpm-store|[.-]lock(?:\.json|\.yaml)?)(?:\/|$)/;

/** Python takes bytecode for fresh if its source has the same size, and was written in the same second. */
export function isOwnBytecode(path: string): boolean {
  return /(?:^|\/)__pycache__$/.test(path) && !installation.test(path);
}

export function isCache(path: string): boolean {
  return toolCache.test(path) || (buildCache.test(path) && !installation.test(path));
}
