import { isUtf8 } from "node:buffer";
import { UserError } from "../user-error.ts";

/** The text of a file that the user has written for a model, with no BOM and with plain line ends. */
export function userText(name: string, bytes: Buffer): string {
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new UserError(`${name} is not UTF-8 text. Save it with that encoding.`);
  return new TextDecoder().decode(bytes).replaceAll(/\r\n?/g, "\n");
}
