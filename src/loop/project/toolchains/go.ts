import { readdirSync } from "node:fs";
import { foldersUp, has, type Inferred, type ProjectFolder } from "./project-folder.ts";

export function go(where: ProjectFolder): Inferred | undefined {
  if (has(where.cwd, "go.work")) return { setup: [], checks: ["go test $(go list -m -f '{{.Path}}/...')"] };
  const isInModule = foldersUp(where).some((folder) => has(folder, "go.mod"));
  const isGo = has(where.cwd, "go.mod") || (isInModule && readdirSync(where.cwd).some(isGoFile));
  return isGo ? { setup: [], checks: ["go test ./..."] } : undefined;
}

function isGoFile(name: string): boolean {
  return name.endsWith(".go");
}
