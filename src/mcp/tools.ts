import { hash } from "node:crypto";
import type { CallToolResult, ContentBlock, Tool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { ToolDefinition } from "../agent/tools/tool.ts";
import { clip } from "../shell/clip.ts";
import { mask } from "../shell/secrets.ts";
import { messageOf } from "../user-error.ts";
import type { Connection } from "./connection.ts";

const MAX_NAME_CHARS = 64;
const MAX_DESCRIPTION_CHARS = 1000;
const MAX_SUBJECT_CHARS = 200;
const MAX_RESULT_CHARS = 20_000;

const anyArguments = z.record(z.string(), z.unknown());
const branches = z.array(z.looseObject({ properties: anyArguments.optional() })).catch([]);

/** A server's tool as one of ours. */
export function toolFrom(server: string, tool: Tool, connection: Connection): ToolDefinition {
  return {
    name: nameFor(server, tool.name),
    description: clip(tool.description || tool.title || tool.name, MAX_DESCRIPTION_CHARS),
    parameters: parametersFrom(tool.inputSchema),
    prepare(raw) {
      const args = anyArguments.safeParse(raw ?? {}).data;
      if (!args) throw new Error("The arguments were malformed or cut off.");
      return {
        subject: clip(mask(`${server}/${tool.name} ${JSON.stringify(args)}`), MAX_SUBJECT_CHARS),
        async run({ signal, maxChars }) {
          const room = Math.min(maxChars, MAX_RESULT_CHARS);
          const result = await connection.call(tool.name, args, signal).catch(failure);
          return { ok: !result.isError, text: bounded(mask(textOf(result)), room) };
        },
      };
    },
  };
}

/** Providers take up to 64 letters, digits, `_` and `-`. A hash keeps apart names that had to be changed. */
function nameFor(server: string, tool: string): string {
  const name = `mcp_${server}_${tool}`;
  if (/^[a-z\d-]+$/i.test(server) && /^[\w-]+$/.test(tool) && name.length <= MAX_NAME_CHARS) return name;
  const suffix = hash("sha256", `${server}/${tool}`).slice(0, 6);
  const readable = `mcp_${server.slice(-20)}_${tool}`.replaceAll(/[^\w-]/g, "_");
  return `${readable.slice(0, MAX_NAME_CHARS - suffix.length - 1)}_${suffix}`;
}

/** Providers want a plain object at the root, and `items` on every array. The server checks the rest itself. */
function parametersFrom(schema: Tool["inputSchema"]): Record<string, unknown> {
  const { properties, required, $defs, definitions } = schema;
  const alternatives = [schema["allOf"], schema["anyOf"], schema["oneOf"]].flatMap((each) =>
    branches.parse(each),
  );
  const all = [...alternatives.map((each) => each.properties), properties].flatMap((each) =>
    Object.entries(each ?? {}),
  );
  const plain = { type: "object", properties: Object.fromEntries(all), required, $defs, definitions };
  return anyArguments.parse(JSON.parse(JSON.stringify(plain, (_key, value: unknown) => withItems(value))));
}

function withItems(schema: unknown): unknown {
  if (typeof schema !== "object" || schema === null || !("type" in schema)) return schema;
  return [schema.type].flat().includes("array") ? { items: {}, ...schema } : schema;
}

function failure(error: unknown): CallToolResult {
  return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const text = content.map(textOfBlock).join("\n").trim();
  return text || (structuredContent ? JSON.stringify(structuredContent) : "[No output.]");
}

function textOfBlock(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource_link":
      return `${block.name}: ${block.uri}`;
    case "resource":
      return "text" in block.resource ? block.resource.text : `[${block.resource.uri} is not text.]`;
    case "image":
    case "audio":
      return `[Left out: ${block.mimeType}. Only text can be shown to you.]`;
  }
}

function bounded(text: string, room: number): string {
  return text.length > room
    ? `${clip(text, room)}\n[Cut: ${text.length} characters in all. Ask for less.]`
    : text;
}
