import * as z from "zod";
import { tomlIn } from "./project-folder.ts";

/** A group of requirements may also hold a table, which names another group. */
const strings = z
  .array(z.string().catch(""))
  .transform((items) => items.filter(Boolean))
  .catch([]);
const lists = z.record(z.string(), strings).catch({});
const scripts = z.record(z.string(), z.string().catch("")).catch({});

/** Each of these makes Poetry pass over a dependency on some machines. */
const CONDITIONS = ["optional", "markers", "python", "platform"];
/** By name alone: Poetry writes versions in a way of its own, and its lockfile has them. */
const poetryNames = z
  .record(z.string(), z.looseObject({}).catch({}))
  .catch({})
  .transform((all) =>
    Object.keys(all).filter((name) => name !== "python" && !CONDITIONS.some((key) => all[name]?.[key])),
  );

const project = z.object({
  dependencies: strings,
  "optional-dependencies": lists,
  "requires-python": z.string().catch(""),
  scripts,
});
const poetry = z.object({
  dependencies: poetryNames,
  "dev-dependencies": poetryNames,
  group: z.record(z.string(), z.object({ dependencies: poetryNames })).catch({}),
  scripts,
});
const schema = z.object({
  project: project.optional(),
  "build-system": z.object({}).optional(),
  "dependency-groups": lists,
  tool: z.object({ poetry: poetry.optional(), uv: z.object({}).optional() }).catch({}),
});

export type Pyproject = z.infer<typeof schema>;

/** A broken one counts as a package's, so that the installer says what is wrong with it. */
export function pyprojectIn(cwd: string): Pyproject {
  return tomlIn(cwd, "pyproject.toml", schema) ?? schema.parse({ project: {} });
}
