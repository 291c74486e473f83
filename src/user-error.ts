/** Something the user can mend. Its message names the cause and the remedy, and is shown without a stack. */
export class UserError extends Error {
  override readonly name = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
