import * as z from "zod";
import { UserError } from "../../user-error.ts";
import type { Gh } from "./gh.ts";

const MAX_TITLE_CHARS = 256;

const repositorySchema = z.object({
  url: z.url(),
  nameWithOwner: z.string(),
  defaultBranchRef: z.object({ name: z.string() }).nullable(),
});

const pullRequestSchema = z.object({
  number: z.number(),
  url: z.string(),
  state: z.enum(["OPEN", "CLOSED", "MERGED"]),
  isDraft: z.boolean(),
  body: z.string(),
  headRefOid: z.string(),
  headRepositoryOwner: z.object({ login: z.string() }).nullable(),
});

export type PullRequest = z.infer<typeof pullRequestSchema>;

export interface Proposal {
  body: string;
  draft: boolean;
}

/** The repository on GitHub that takes the pull request: the one that gh chooses for this folder. */
export class Repository {
  readonly defaultBranch: string;
  readonly #gh: Gh;
  readonly #url: string;
  readonly #name: string;
  /** Whose repository holds the branch. For a fork, that is not this one's owner. */
  readonly #headOwner: string;

  static async find(gh: Gh, pushUrl: string): Promise<Repository> {
    const base = await view(gh, process.env.GH_REPO);
    if (!base.defaultBranchRef?.name) {
      throw new UserError(
        `${base.url} is empty, so a pull request has no base. Push your main branch first.`,
      );
    }
    const [, pushedTo] =
      /^(?:(?:https?|ssh):\/\/[^/]+\/|[^/:]{2,}:)([^/]+\/[^/]+?)(?:\.git)?\/?$/.exec(pushUrl) ?? [];
    // Another name is a fork's, or an old one that GitHub still answers to.
    const isOther = pushedTo !== undefined && pushedTo !== base.nameWithOwner;
    const head = isOther ? await view(gh, `${new URL(base.url).host}/${pushedTo}`) : base;
    return new Repository(gh, base, base.defaultBranchRef.name, ownerIn(head.nameWithOwner));
  }

  private constructor(
    gh: Gh,
    base: z.infer<typeof repositorySchema>,
    defaultBranch: string,
    headOwner: string,
  ) {
    this.defaultBranch = defaultBranch;
    this.#gh = gh;
    this.#url = base.url;
    this.#name = base.nameWithOwner;
    this.#headOwner = headOwner;
  }

  /** Newest first. Another fork's branch may have the same name, and is left out. */
  async pullRequestsOf(branch: string): Promise<PullRequest[]> {
    const fields = Object.keys(pullRequestSchema.shape).join();
    const all = await this.#gh.json(z.array(pullRequestSchema), {
      args: this.#pr("list", `--head=${branch}`, "--state=all", "--limit=100", `--json=${fields}`),
      failure: this.#failure("listed"),
    });
    return all.filter(({ headRepositoryOwner }) => headRepositoryOwner?.login === this.#headOwner);
  }

  /** Gives the new pull request's URL. */
  open(branch: string, title: string, { body, draft }: Proposal): Promise<string> {
    const head = this.#headOwner === ownerIn(this.#name) ? branch : `${this.#headOwner}:${branch}`;
    const fitted = title.slice(0, MAX_TITLE_CHARS).toWellFormed();
    return this.#gh.text({
      args: this.#pr("create", `--head=${head}`, `--title=${fitted}`, "--body-file=-", `--draft=${draft}`),
      input: body,
      failure: this.#failure("opened"),
    });
  }

  async update({ number, isDraft }: PullRequest, { body, draft }: Proposal): Promise<void> {
    const failure = this.#failure("updated");
    // `gh pr edit` also reads projects, which many tokens may not, and which fails in older versions.
    const endpoint = [`repos/${this.#name}/pulls/${number}`, `--hostname=${new URL(this.#url).host}`];
    const input = JSON.stringify({ body });
    await this.#gh.text({ args: ["api", ...endpoint, "--method=PATCH", "--input=-"], input, failure });
    if (isDraft !== draft)
      await this.#gh.text({ args: this.#pr("ready", String(number), `--undo=${draft}`), failure });
  }

  #pr(...args: string[]): string[] {
    return ["pr", ...args, `--repo=${this.#url}`];
  }

  #failure(verb: string): string {
    return `The pull request in ${this.#name} could not be ${verb}. Mend what gh reports, and start again with --pr: no task is done twice.`;
  }
}

function view(gh: Gh, name: string | undefined): Promise<z.infer<typeof repositorySchema>> {
  const fields = Object.keys(repositorySchema.shape).join();
  return gh.json(repositorySchema, {
    args: ["repo", "view", `--json=${fields}`, ...(name ? ["--", name] : [])],
    failure:
      "The repository was not found on GitHub. Check `git remote -v`, or choose one with `gh repo set-default`.",
  });
}

function ownerIn(nameWithOwner: string): string {
  return nameWithOwner.slice(0, nameWithOwner.indexOf("/"));
}
