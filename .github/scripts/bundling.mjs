/** The esbuild options of every bundle. Paths are relative to the package root. */
export const bundling = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  alias: {
    "when-exit": "./.github/scripts/when-exit.mjs",
    "@secretlint/profiler": "./.github/scripts/no-profiler.mjs",
  },
  minify: true,
  metafile: true,
  logLevel: "warning",
};

/**
 * Files that the bundled sandbox runtime looks for on disk, each with its source. Its seccomp helper is not
 * among them, since it is never run with `allowAllUnixSockets`.
 */
export const vendored = {
  "dist/vendor/java-proxy-agent/srt-proxy-agent.jar":
    "node_modules/@anthropic-ai/sandbox-runtime/vendor/java-proxy-agent/srt-proxy-agent.jar",
};
