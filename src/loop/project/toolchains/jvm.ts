import { has, type Inferred, type Place } from "./place.ts";

export function jvm({ cwd }: Place): Inferred | undefined {
  if (has(cwd, "gradlew")) return { setup: [], checks: ["./gradlew test --no-daemon"] };
  if (!has(cwd, "pom.xml")) return undefined;
  return { setup: [], checks: [`${has(cwd, "mvnw") ? "./mvnw" : "mvn"} -q test`] };
}
