import { messageOf } from "../user-error.ts";
import type { Sandbox, SandboxOptions } from "./shell.ts";

export type { Sandbox } from "./shell.ts";

/** A shell whose commands the operating system confines, or else the cause and the remedy. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox | { unavailable: string }> {
  if (process.platform !== "linux" && process.platform !== "darwin") {
    return {
      unavailable: "The sandbox needs Linux or macOS. On Windows, open the project in WSL 2 to have one.",
    };
  }
  const { confinedShell } = await import("./confinement/confined-shell.ts");
  return confinedShell(options).catch((error: unknown) => ({ unavailable: messageOf(error) }));
}
