import * as z from "zod";
import { readRecord, writeRecord } from "../../repo/disk.ts";
import { UserError } from "../../user-error.ts";

const FORMAT = 1;
const envelope = z.looseObject({ format: z.number() });

/** A small record of ours. One that is missing or damaged reads as undefined: each can be made again. */
export function readStored<T>(path: string, schema: z.ZodType<T>): T | undefined {
  const record = readRecord(path, envelope);
  if (record && record.format > FORMAT) {
    throw new UserError(`${path} was written by a newer copilot-ralph. Upgrade, or delete the file.`);
  }
  return schema.safeParse(record).data;
}

export function writeStored(path: string, record: object): Promise<void> {
  return writeRecord(path, { format: FORMAT, ...record });
}
