import { has, type Inferred, type ProjectFolder } from "./project-folder.ts";

export function jvm({ cwd }: ProjectFolder): Inferred | undefined {
  if (has(cwd, "gradlew")) return { setup: [], checks: ["./gradlew test --no-daemon"] };
  if (!has(cwd, "pom.xml")) return undefined;
  return { setup: [], checks: [`${has(cwd, "mvnw") ? "./mvnw" : "mvn"} -q test`] };
}
