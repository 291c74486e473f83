import { readFile } from "node:fs/promises";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { ifPresent } from "../shell/files.ts";
import { messageOf, UserError } from "../user-error.ts";

/** A file that names MCP servers: JSON, in which comments and trailing commas are allowed. */
export interface ConfigFile {
  text: string;
  /** Undefined when the file holds no value. Its offsets are into `text`. */
  root: Node | undefined;
}

export async function readConfigFile(path: string): Promise<ConfigFile> {
  const text = (await readConfigText(path)) ?? "";
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, options);
  if (!errors[0]) return { text, root };
  const line = text.slice(0, errors[0].offset).split("\n").length;
  throw new UserError(
    `${path}:${line}: this is not valid JSON (${printParseErrorCode(errors[0].error)}). Mend it.`,
  );
}

/** Undefined when there is no such file. It may be a pipe that a password manager is slow to fill. */
export function readConfigText(path: string): Promise<string | undefined> {
  return ifPresent(readFile(path, "utf8")).catch((error: unknown) => {
    throw new UserError(`${path} cannot be read: ${messageOf(error)}`);
  });
}
