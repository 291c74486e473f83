import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import * as z from "zod";
import { messageOf, UserError } from "../user-error.ts";
import { userText } from "./user-text.ts";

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
/** A field that we use, with the lines that continue it. A fault in another, such as a colon in `description`, is not ours. */
const OUR_FIELD = /^["']?(?:name|model|tools)["']?[ \t]*[:：].*\n(?:(?![\w"']).*\n)*/gm;

export async function readAgentFile(path: string): Promise<AgentFile> {
  const text = userText(path, await readFile(path));
  const found = FRONT_MATTER.exec(text);
  const prose = text.slice(found?.[0].length).trim();
  if (!found && /^\s*(name|model|tools):/m.test(prose.slice(0, 500)))
    throw unreadable(path, "It must come first in the file, between two lines of ---.");
  const { name, model, tools } = headerOf(path, found?.groups?.["header"] ?? "");
  return { path, name: name?.trim(), models: (model ?? []).filter(Boolean), tools: tools ?? [], prose };
}

function headerOf(path: string, source: string): z.infer<typeof headerSchema> {
  // Text copied from a web page has non-breaking spaces, and YAML takes no tab for indentation.
  const fields = source.replaceAll(/[\t\u00a0]/g, " ").match(OUR_FIELD) ?? [];
  try {
    return headerSchema.parse(parse(fields.join(""), { logLevel: "error" }) ?? {});
  } catch (error) {
    throw unreadable(path, error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error));
  }
}

function unreadable(path: string, cause: string): UserError {
  return new UserError(`${path}: the front matter cannot be read. Mend it, or remove the file.\n${cause}`);
}
