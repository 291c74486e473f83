import { parse } from "dotenv";

/** In Node 20, `util.parseEnv` takes a BOM or a line of spaces for part of a name. Only `fast` takes linear time. */
export function variablesIn(envFile: string): Record<string, string> {
  return parse(envFile, { fast: true });
}
