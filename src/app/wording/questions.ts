import * as l10n from "@vscode/l10n";
import type { Question } from "../../loop/run/questions.ts";
import { spelledOut, withNothingHidden } from "../../shell/plain-text.ts";

/** A question in words. All of it may hold a model's text, and must be shown as plain text. */
export interface Worded {
  text: string;
  /** Longer material, such as a command or its output. */
  detail?: string | undefined;
  choices: { answer: string; label: string }[];
  /** Set when any text is an answer too: what to call it. */
  freeText?: string | undefined;
}

/** `idOf` gives the id of the task with that key. */
export function wordQuestion(question: Question, idOf: (key: string) => string): Worded {
  const worded = inWords(question, idOf);
  if (!isApproval(question)) return worded;
  const { text, detail, choices: offered } = worded;
  return {
    ...worded,
    text: withNothingHidden(text),
    detail: detail && question.kind !== "red-check" ? withNothingHidden(detail) : detail,
    choices: offered.map(({ answer, label }) => ({ answer, label: withNothingHidden(label) })),
  };
}

/** Whether its answer is more than words for a model. A new kind of question is taken for one. */
export function isApproval({ kind }: Question): boolean {
  return kind !== "model" && kind !== "blocked";
}

function inWords(question: Question, idOf: (key: string) => string): Worded {
  const who = "task" in question && question.task !== undefined ? idOf(question.task) : "Ralph";
  switch (question.kind) {
    case "git-init":
      return {
        text: l10n.t(
          "{0} is not a git repository, and each task becomes a commit. Run git init there?",
          question.folder,
        ),
        choices: choices({ yes: l10n.t("Run git init"), no: l10n.t("No") }),
      };
    case "command-policy":
      return {
        text: l10n.t("Commands are not confined here. How should a model's own commands be approved?"),
        detail: [
          question.why,
          l10n.t("Read-only commands run without asking, and so do the plan's own:"),
          ...question.commands.map(spelledOut),
        ].join("\n"),
        choices: choices({
          ask: l10n.t("Ask Each Time"),
          all: l10n.t("Allow All"),
          none: l10n.t("Refuse All"),
        }),
      };
    case "issue-commands":
      return {
        text: question.confined
          ? l10n.t("This plan came from {0}. Run its commands in the sandbox?", question.issue)
          : l10n.t("This plan came from {0}. Run its commands, outside any sandbox?", question.issue),
        detail: question.commands.join("\n"),
        choices: choices({ yes: l10n.t("Run Them"), no: l10n.t("No") }),
      };
    case "new-commands":
      return {
        text: l10n.t(
          "The Planner adds commands to {0}, which is being run. Run them, outside any sandbox?",
          question.plan,
        ),
        detail: question.commands.map(spelledOut).join("\n"),
        choices: choices({ yes: l10n.t("Run Them"), no: l10n.t("No") }),
      };
    case "removed-tasks":
      return {
        text: l10n.t(
          "The Planner drops open tasks from {0}, which is being run. Remove them?",
          question.plan,
        ),
        detail: question.tasks.map(spelledOut).join("\n"),
        choices: choices({ yes: l10n.t("Remove Them"), no: l10n.t("No") }),
      };
    case "red-check":
      return redCheck(question);
    case "command":
      return {
        text: l10n.t("{0} wants to run a command, outside any sandbox.", who),
        detail: question.command,
        choices: allowChoices(question.prefixes.join(", ")),
      };
    case "host":
      return {
        text: l10n.t("{0} wants to read a page from {1}.", who, question.host),
        choices: allowChoices(question.host),
      };
    case "mcp-server":
      return mcpServer(question);
    case "model":
      return {
        text: question.task === undefined ? question.text : l10n.t("{0} asks: {1}", who, question.text),
        choices: question.suggestions.map((answer) => ({ answer, label: answer })),
        freeText: l10n.t("Answer"),
      };
    case "blocked":
      return {
        text: l10n.t("{0} is blocked: {1}", who, question.reason),
        detail: question.branch && l10n.t("Its work is on the branch {0}.", question.branch),
        choices: choices({
          retry: l10n.t("Retry"),
          skip: l10n.t("Skip It"),
          leave: l10n.t("Leave It Blocked"),
        }),
        freeText: l10n.t("Retry with a Note"),
      };
    case "landing":
      return {
        text: l10n.t("{0} has passed its checks and its review. Land it?", who),
        choices: choices({ yes: l10n.t("Land It"), no: l10n.t("Not Now") }),
        freeText: l10n.t("Ask for a Change"),
      };
    case "checkpoint":
      return {
        text: l10n.t("{0} is done, and the tasks after it wait for your approval.", who),
        choices: choices({ yes: l10n.t("Approve"), no: l10n.t("Not Now") }),
      };
    case "unfinished-plan":
      return {
        text:
          question.open > 0
            ? l10n.t("{0} is not finished. Open tasks: {1}.", question.plan, question.open)
            : l10n.t("{0} is there already, and is not a plan.", question.plan),
        choices: choices({
          revise: question.open > 0 && l10n.t("Revise It"),
          replace: l10n.t("Archive and Replace It"),
          no: l10n.t("Keep It"),
        }),
      };
    case "gaps":
      return {
        text: l10n.t("The review of the whole feature found gaps. Add these tasks to {0}?", question.plan),
        detail: [
          withNothingHidden(question.gaps),
          "",
          ...question.tasks
            .flatMap(({ id, title, commands }) => [`${id}: ${title}`, ...commands.map((each) => `$ ${each}`)])
            .map(spelledOut),
        ].join("\n"),
        choices: choices({ yes: l10n.t("Add Them"), no: l10n.t("No") }),
      };
  }
}

function redCheck({
  command,
  stage,
  output,
  ignored,
  confined,
}: Extract<Question, { kind: "red-check" }>): Worded {
  return {
    text: stage
      ? l10n.t("{0} fails before any task has run, at {1}.", command, stage)
      : l10n.t("{0} fails before any task has run.", command),
    detail: output,
    choices: choices({
      copy: ignored.length > 0 && l10n.t("Give It My Ignored Files: {0}", ignored.join(", ")),
      try: l10n.t("Let the First Task Try"),
      allow: l10n.t("Go On Without It"),
      unconfined: confined && l10n.t("Run It Outside the Sandbox"),
    }),
  };
}

function mcpServer({
  server,
  roles,
  file,
  remote,
  definition,
}: Extract<Question, { kind: "mcp-server" }>): Worded {
  const risk = remote
    ? l10n.t("It is outside the sandbox, and receives whatever a model sends it.")
    : l10n.t("It runs outside the sandbox, with your rights.");
  return {
    text: `${l10n.t("May {0} use the MCP server {1} from {2}?", roles.join(", "), server, file)} ${risk}`,
    detail: definition.map(spelledOut).join("\n"),
    choices: choices({ yes: l10n.t("Allow Until It Changes"), no: l10n.t("Go On Without It") }),
  };
}

function allowChoices(what: string): Worded["choices"] {
  return choices({
    once: l10n.t("Allow Once"),
    always: l10n.t("Always Allow {0}", what),
    no: l10n.t("Refuse"),
  });
}

function choices(labels: Record<string, string | false>): Worded["choices"] {
  return Object.entries(labels).flatMap(([answer, label]) => (label ? [{ answer, label }] : []));
}
