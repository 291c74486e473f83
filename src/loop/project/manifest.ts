import * as z from "zod";

const names = z.record(z.string(), z.unknown()).optional();

const packageSchema = z.looseObject({
  scripts: z.record(z.string(), z.string().catch("")).catch({}),
  packageManager: z.string().catch(""),
  workspaces: z.unknown().optional(),
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
});

export type Package = z.infer<typeof packageSchema>;

/** Undefined when the text is no package.json. */
export function parsePackage(text: string | undefined): Package | undefined {
  try {
    return packageSchema.parse(JSON.parse(text?.replace(/^\uFEFF/, "") ?? ""));
  } catch {
    return undefined;
  }
}
