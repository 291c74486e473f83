#!/usr/bin/env node
import { perform } from "./program.ts";

// The bundles are CommonJS, which has no top-level await. A command that never settles must not exit with 0.
process.exitCode = 1;
void perform(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
