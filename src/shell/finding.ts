import { messageOf } from "../user-error.ts";
import { mask } from "./secrets.ts";

/** What is not `ok` would stop a run. Its detail names the cause and the remedy. */
export interface Finding {
  subject: string;
  ok: boolean;
  detail: string;
  /** Worth knowing, though a run can do without. */
  warning?: boolean;
}

export type Seen = Pick<Finding, "detail" | "warning">;

/** Looks at one thing that a run needs. An error is a finding too. */
export async function finding(subject: string, look: () => Promise<Seen | string>): Promise<Finding> {
  try {
    const seen = await look();
    return { subject, ok: true, ...(typeof seen === "string" ? { detail: seen } : seen) };
  } catch (error) {
    return { subject, ok: false, detail: mask(messageOf(error)) };
  }
}
