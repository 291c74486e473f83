// One repository on a stand-in for GitHub: a bare repository for git, and the API that the real gh calls, on a socket.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import which from "which";
import { folderWith, git, write } from "../../support/folders.ts";

export const TOKEN = "stand-in-token-0123456789";
export const SERVER = "http://github.localhost";
export const HOME = `${SERVER}/acme/app`;

export interface Pull {
  number: number;
  url: string;
  state: string;
  title: string;
  body: string;
  isDraft: boolean;
  headRefName: string;
  baseRefName: string;
  owner: string;
}

export class GitHub {
  readonly bare = join(folderWith(), "app.git");
  readonly issues = new Map<number, { title: string; body: string; url?: string }>();
  readonly pulls: Pull[] = [];
  /** Set to refuse new pull requests with these words. */
  refusal: string | undefined;

  /** Puts the project on GitHub, and makes that its `origin`. */
  host(project: string) {
    git(project, "init", "--quiet", "--bare", this.bare);
    git(project, "remote", "add", "origin", pathToFileURL(this.bare).href);
    git(project, "push", "--quiet", "origin", "main");
    return project;
  }

  clone(...flags: string[]) {
    const folder = folderWith();
    git(folder, "clone", "--quiet", ...flags, pathToFileURL(this.bare).href, ".");
    return folder;
  }

  refs() {
    return git(this.bare, "for-each-ref", "--format=%(refname:short)").split("\n");
  }

  answer(url: string, sent: string) {
    const { query, variables, body } = JSON.parse(sent);
    if (url !== "/graphql") return Object.assign(this.#pull(url.split("/").at(-1)), { body });
    const operation = /(?:query|mutation) (\w+)/.exec(query)?.[1] ?? "";
    const found = (fields: object) => ({ data: { repository: fields } });
    const refused = (message: string) => ({ errors: [{ message }] });
    switch (operation) {
      case "RepositoryInfo":
        return found({
          id: "app",
          name: variables.name,
          owner: { login: variables.owner },
          nameWithOwner: `${variables.owner}/${variables.name}`,
          url: `${SERVER}/${variables.owner}/${variables.name}`,
          defaultBranchRef: { name: "main" },
          viewerPermission: "WRITE",
        });
      case "IssueByNumber": {
        const issue = this.issues.get(variables.number);
        if (!issue) return refused(`Could not resolve to an issue with the number of ${variables.number}.`);
        const address = `${SERVER}/${variables.owner}/${variables.repo}/issues/${variables.number}`;
        return found({ hasIssuesEnabled: true, issue: { __typename: "Issue", url: address, ...issue } });
      }
      case "PullRequestList":
      case "PullRequestForBranch": {
        const nodes = this.pulls
          .filter(({ headRefName }) => headRefName === (variables.headBranch ?? variables.headRefName))
          .filter(({ state }) => (variables.state ?? variables.states ?? [state]).includes(state))
          .map((pull) => this.#node(pull));
        return found({ pullRequests: { nodes: nodes.toReversed(), totalCount: nodes.length } });
      }
      case "PullRequestByNumber":
        return found({ pullRequest: this.#node(this.#pull(variables.pr_number)) });
      case "PullRequestCreate": {
        if (this.refusal) return refused(this.refusal);
        const { number, url: address } = this.open(variables.input);
        return { data: { createPullRequest: { pullRequest: { id: String(number), url: address } } } };
      }
      case "PullRequestReadyForReview":
      case "ConvertPullRequestToDraft":
        this.#pull(variables.input.pullRequestId).isDraft = operation.endsWith("Draft");
        return { data: {} };
      default:
        return refused(`The stand-in does not know this query: ${query}`);
    }
  }

  open({ headRefName = "", title = "", body = "", draft = false, baseRefName = "main" }) {
    const [branch = "", owner = "acme"] = headRefName.split(":").toReversed();
    const number = this.pulls.length + 1;
    const url = `${HOME}/pull/${number}`;
    const pull = {
      number,
      url,
      state: "OPEN",
      title,
      body,
      isDraft: draft,
      headRefName: branch,
      baseRefName,
      owner,
    };
    this.pulls.push(pull);
    return pull;
  }

  #pull(number: unknown) {
    return this.pulls[Number(number) - 1] as Pull;
  }

  #node({ owner, ...pull }: Pull) {
    const head = spawnSync("git", ["rev-parse", "--verify", "--quiet", pull.headRefName], { cwd: this.bare });
    return {
      ...pull,
      id: String(pull.number),
      headRefOid: String(head.stdout).trim(),
      headRepositoryOwner: { login: owner },
      isCrossRepository: owner !== "acme",
    };
  }
}

/** Gives each test of the suite a new GitHub, and points gh at it. The suite is skipped without gh. */
export function useGitHub() {
  const current = { github: undefined as unknown as GitHub };
  const serve = async (request: IncomingMessage, response: ServerResponse) => {
    const sent = await text(request);
    const isKnown = request.headers.authorization === `token ${TOKEN}`;
    const answer = isKnown ? current.github.answer(request.url ?? "", sent) : { message: "Bad credentials" };
    response
      .writeHead(isKnown ? 200 : 401, { "content-type": "application/json" })
      .end(JSON.stringify(answer));
  };
  const server = createServer((request, response) => void serve(request, response));
  let settings: string;
  let original: NodeJS.ProcessEnv;

  before(async function () {
    if (process.platform === "win32" || !which.sync("gh", { nothrow: true })) this.skip();
    settings = folderWith({}, "gh-");
    write(settings, { "config.yml": `version: "1"\nhttp_unix_socket: ${join(settings, "api")}\n` });
    await once(server.listen(join(settings, "api")), "listening");
  });
  beforeEach(() => {
    current.github = new GitHub();
    original = { ...process.env };
    Object.assign(process.env, {
      GH_CONFIG_DIR: settings,
      GH_HOST: new URL(SERVER).host,
      GH_REPO: HOME,
      GH_TOKEN: TOKEN,
      GH_NO_UPDATE_NOTIFIER: "1",
      GH_TELEMETRY: "false",
      GIT_ALLOW_PROTOCOL: "file",
    });
  });
  afterEach(() => {
    for (const name of Object.keys(process.env)) if (!(name in original)) delete process.env[name];
    Object.assign(process.env, original);
  });
  after(() => void server.close());
  return current;
}
