import { readdirSync } from "node:fs";
import { foldersUp, has, type Inferred, type Place } from "./place.ts";

export function go(place: Place): Inferred | undefined {
  if (has(place.cwd, "go.work")) return { setup: [], checks: ["go test $(go list -m -f '{{.Path}}/...')"] };
  const isInModule = foldersUp(place).some((folder) => has(folder, "go.mod"));
  const isGo = has(place.cwd, "go.mod") || (isInModule && readdirSync(place.cwd).some(isGoFile));
  return isGo ? { setup: [], checks: ["go test ./..."] } : undefined;
}

function isGoFile(name: string): boolean {
  return name.endsWith(".go");
}
