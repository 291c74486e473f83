import { readdirSync } from "node:fs";
import { infer, type Place } from "./toolchains.ts";

const PAPERWORK = /^(\..*|.*\.(md|txt)|licen[cs]e.*|prd\.json|docs|specs|openspec)$/i;
const NEEDS_MANIFEST = /^(npm|npx|pnpm|yarn|bun|cargo|go|make|uv|poetry|pip3?|mvn|dotnet|bundle|composer)\b/;

/** Whether the folder holds no code yet: at most plans, notes and settings. */
export function isBlank(folder: string): boolean {
  return readdirSync(folder).every((name) => PAPERWORK.test(name));
}

/** Whether a command fails only because the project that it is meant for is yet to be written. */
export function isPremature(command: string, place: Place): boolean {
  return infer(place) === undefined && (isBlank(place.cwd) || NEEDS_MANIFEST.test(command));
}
