import * as z from "zod";
import { ISSUE_URL, issueRequest } from "../../loop/from-issue.ts";
import type { Run } from "../../loop/run/run.ts";
import { clip } from "../../shell/clip.ts";
import { UserError } from "../../user-error.ts";
import { Gh } from "./gh.ts";
import { visibleText, withoutInvisibles } from "./visible-text.ts";

const MAX_CHARS = 20_000;
const REFERENCE = new RegExp(String.raw`^(?:#?(?<number>\d+)|(?<url>${ISSUE_URL.source})(?:[/?#]\S*)?)$`);

const issueSchema = z.object({ url: z.string(), title: z.string(), body: z.string() });

/** The request that a goal stands for when it is `123`, `#123` or an issue's URL, and nothing else. */
export async function requestInIssue(run: Run, goal: string): Promise<string | undefined> {
  const { number, url } = REFERENCE.exec(goal.trim())?.groups ?? {};
  const reference = number ?? url;
  // In a talk about an existing plan, a bare number is an answer.
  if (reference === undefined || (run.settings.revise && goal.trim() === number)) return undefined;

  const issue = await new Gh(run.settings.cwd, run.signal).json(issueSchema, {
    args: ["issue", "view", reference, "--json", "url,title,body"],
    failure: `Issue ${reference} cannot be read. Check it and your access to it, or give its whole URL.`,
  });
  if (!ISSUE_URL.test(issue.url)) {
    throw new UserError(`${issue.url} is not an issue. Give an issue's number, or the goal as text.`);
  }
  const text = `${withoutInvisibles(issue.title)}\n\n${visibleText(issue.body)}`.trim();
  if (text.length > MAX_CHARS) {
    const message = `The issue is long, so the Planner is given only its first ${MAX_CHARS} characters.`;
    run.emit({ type: "run.notice", message });
  }
  return issueRequest(issue.url, clip(text, MAX_CHARS));
}
