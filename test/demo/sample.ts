// A small server with a test, and a scripted model that adds a health endpoint to it. Neither needs a network.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { call, finish, type Said, type Script, type Seen, writeFile } from "../support/script.ts";

export const GOAL = "Add a /health endpoint that gives a status and a timestamp, and document it";

export const SAMPLE: Record<string, string> = {
  "package.json": `{
  "name": "greeter",
  "private": true,
  "type": "module",
  "scripts": { "test": "node --test" }
}
`,
  "README.md": "# Greeter\n\n- `GET /` says hello.\n",
  "src/app.js": `import { createServer } from "node:http";

const routes = {
  "/": () => ({ hello: "world" }),
};

export const app = createServer((request, response) => {
  const route = routes[request.url];
  response.writeHead(route ? 200 : 404, { "content-type": "application/json" });
  response.end(JSON.stringify(route?.() ?? { error: "Not found" }));
});
`,
  "test/app.test.js": testOf("/", "says hello", `assert.deepEqual(body, { hello: "world" });`),
};

/** Writes the sample into a folder, as a repository with one commit and an identity of its own. */
export function makeSample(root: string) {
  for (const [path, text] of Object.entries(SAMPLE)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const git = (...args: string[]) => execFileSync("git", args, { cwd: root, stdio: "pipe" });
  git("init", "--quiet", "--initial-branch=main");
  git("config", "user.name", "Ralph Demo");
  git("config", "user.email", "demo@example.com");
  git("config", "commit.gpgSign", "false");
  git("add", "--all");
  git("commit", "--quiet", "--message", "feat: say hello");
  return root;
}

const PLAN = {
  title: "Health endpoint",
  overview: "Monitors need a cheap way to see that the server is up.",
  checks: ["npm test"],
  tasks: [
    {
      id: "HEALTH-001",
      title: "Add the route",
      description: "Add GET /health to the routes in `src/app.js`, and test it in `test/health.test.js`.",
      criteria: ["GET /health answers 200 with `status` and an ISO `timestamp`"],
      verification: ["node --test test/health.test.js"],
      depends_on: [],
    },
    {
      id: "HEALTH-002",
      title: "Document it",
      description: "Describe GET /health in `README.md`.",
      criteria: ["The README names both fields of the answer"],
      depends_on: ["HEALTH-001"],
    },
  ],
};

const HEALTH_TEST = testOf(
  "/health",
  "gives an ISO timestamp",
  `assert.equal(body.status, "ok");\n  assert.equal(body.timestamp, new Date(body.timestamp).toISOString());`,
);

const OMISSION = "The README leaves out the timestamp field.";

/** It makes one mistake in each task, and mends it only when the loop's feedback reaches it. */
export const healthScript: Script = (seen) => {
  if (seen.role === "planner") return call("submit_plan", PLAN);
  if (seen.role === "reviewer") return review(seen);
  return seen.task === "HEALTH-001" ? addRoute(seen) : document(seen);
};

function addRoute({ brief }: Seen): Said {
  if (brief.includes("ERR_ASSERTION"))
    return [
      edit("src/app.js", "Date.now()", "new Date().toISOString()"),
      finish("done", "Made the timestamp ISO."),
    ];
  return [
    edit("src/app.js", "};", `  "/health": () => ({ status: "ok", timestamp: Date.now() }),\n};`),
    writeFile("test/health.test.js", HEALTH_TEST),
    finish("done", "Added the route and its test."),
  ];
}

function document({ brief }: Seen): Said {
  if (brief.includes(OMISSION))
    return [
      edit("README.md", "`status`", "`status` and an ISO `timestamp`"),
      finish("done", "Named both fields."),
    ];
  return [
    edit("README.md", "hello.\n", "hello.\n- `GET /health` gives a `status`.\n"),
    finish("done", "Described the endpoint."),
  ];
}

function review({ brief }: Seen): Said {
  const line = /^\+(.*timestamp.*)/m.exec(brief)?.[1]?.trim();
  return call("submit_review", {
    verdict: line ? "pass" : "fail",
    criteria: [{ met: line !== undefined, evidence: line ? `The change has: ${line}` : OMISSION }],
    feedback: line ? undefined : OMISSION,
  });
}

function edit(path: string, old_text: string, new_text: string) {
  return call("edit_file", { path, old_text, new_text });
}

function testOf(path: string, name: string, assertions: string) {
  return `import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { app } from "../src/app.js";

test("GET ${path} ${name}", async (t) => {
  await once(app.listen(0, "127.0.0.1"), "listening");
  t.after(() => app.close().closeAllConnections());
  const response = await fetch(\`http://127.0.0.1:\${app.address().port}${path}\`);
  const body = await response.json();
  assert.equal(response.status, 200);
  ${assertions}
});
`;
}
