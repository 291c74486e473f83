// Stands in for `@secretlint/profiler`. The original watches every performance mark in the process, and keeps them all.
export const secretLintProfiler = { mark() {} };
