// The entry of the standalone executables. They run CommonJS, which has no top-level await.
import { perform } from "./program.ts";

void perform(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
