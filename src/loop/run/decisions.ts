import { join } from "node:path";
import * as z from "zod";
import { readStored, writeStored } from "./stored.ts";

const list = z.array(z.string()).default(() => []);

const schema = z.object({
  commandPolicy: z.enum(["ask", "all", "none"]).optional(),
  commandPrefixes: list,
  hosts: list,
  /** MCP servers that may be used, each with a hash of its definition. */
  servers: list,
  /** Ignored files that workspaces get a copy of. */
  copies: list,
  /** Checks that run outside the sandbox. */
  unconfined: list,
  /** Checks that may fail until they first pass. */
  mayFail: list,
  /** Checks and Setup commands that had nothing to run yet, and have not passed since. */
  premature: list,
  /** Finished tasks that a person has approved. */
  approved: list,
  /** Digests of the commands that may run although their plan came from an issue. */
  issueCommands: list,
});

type Decided = z.infer<typeof schema>;

export function decisionsPath(stateDir: string): string {
  return join(stateDir, "decisions.json");
}

/** What the user has answered once and is not asked again. Without a state folder it lasts one run. */
export class Decisions {
  readonly #path: string | undefined;
  readonly made: Decided;

  static load(stateDir: string | undefined): Decisions {
    const path = stateDir && decisionsPath(stateDir);
    return new Decisions(path, (path ? readStored(path, schema) : undefined) ?? schema.parse({}));
  }

  private constructor(path: string | undefined, made: Decided) {
    this.#path = path;
    this.made = made;
  }

  async set(changes: Partial<Decided>): Promise<void> {
    Object.assign(this.made, changes);
    if (this.#path) await writeStored(this.#path, this.made);
  }

  add(name: Exclude<keyof Decided, "commandPolicy">, values: readonly string[]): Promise<void> {
    return this.set({ [name]: [...new Set([...this.made[name], ...values])] });
  }

  /** These commands have passed, and are enforced from now on. */
  async forgetExcuses(passed: readonly string[]): Promise<void> {
    for (const name of ["mayFail", "premature"] as const) {
      const left = this.made[name].filter((command) => !passed.includes(command));
      if (left.length < this.made[name].length) await this.set({ [name]: left });
    }
  }
}
