import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import * as z from "zod";
import { messageOf, UserError } from "../user-error.ts";

/** What we take from an `.agent.md` file. */
export interface AgentFile {
  path: string;
  name: string | undefined;
  /** In order of preference. */
  models: string[];
  tools: string[];
  prose: string;
}

const names = z.union([z.array(z.string()), z.string().transform((list) => list.split(/\s*,\s*/))]).nullish();
const headerSchema = z.object({ name: z.string().nullish(), model: names, tools: names });

const FRONT_MATTER = /^\s*---[ \t]*\n(?<header>(?:.*\n)*?)---[ \t]*(?:\n|$)/;
/** The part of a file that is for chat, where no code runs the loop. */
const ALONE = /^## Without the Ralph engine\n(?:(?!## ).*\n?)*/m;

export async function readAgentFile(path: string): Promise<AgentFile> {
  const text = new TextDecoder().decode(await readFile(path)).replaceAll("\r\n", "\n");
  const found = FRONT_MATTER.exec(text);
  const { name, model, tools } = headerOf(path, found?.groups?.["header"] ?? "");
  const prose = text.slice(found?.[0].length).replace(ALONE, "").trim();
  return { path, name: name?.trim(), models: (model ?? []).filter(Boolean), tools: tools ?? [], prose };
}

function headerOf(path: string, source: string): z.infer<typeof headerSchema> {
  try {
    return headerSchema.parse(parse(source, { logLevel: "error" }) ?? {});
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new UserError(`${path}: the front matter cannot be read. Mend it, or remove the file.\n${cause}`);
  }
}
