// The Copilot SDK is bundled, since that loads in a third of the time. It looks for its runtime from
// `__filename`, which the build points at the installed SDK, whose dependency the runtime is.
import { createRequire } from "node:module";

export const installedSdk = {
  get filename() {
    return createRequire(import.meta.url).resolve("@github/copilot-sdk");
  },
};
