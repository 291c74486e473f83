// A small Express-style project that needs no network, and what a model would do to give it a health endpoint.
import { repoWith } from "../support/folders.ts";
import { call, writeFile } from "../support/script.ts";

const router = `export function express() {
  const routes = new Map();
  return {
    get: (path, handler) => routes.set(path, handler),
    handle(path) {
      let answer = { status: 404 };
      routes.get(path)?.({ path }, { json: (body) => (answer = { status: 200, body }) });
      return answer;
    },
  };
}
`;

const app = (more = "", imports = "") => `import { express } from "./router.js";
${imports}
export const app = express();

app.get("/users", (request, response) => response.json([]));
${more}`;

const testOf = (path: string) => `import assert from "node:assert";
import { test } from "node:test";
import { app } from "../src/app.js";

test("GET ${path} answers 200", () => assert.equal(app.handle("${path}").status, 200));
`;

export function expressProject() {
  return repoWith(
    {
      "package.json": JSON.stringify({ name: "shop-api", type: "module", scripts: { test: "node --test" } }),
      "src/router.js": router,
      "src/app.js": app(),
      "test/users.test.js": testOf("/users"),
      "README.md": "# Shop API\n",
      "notes.txt": "Ideas\n",
    },
    "shop-api-",
  );
}

export const healthPlan = call("submit_plan", {
  title: "Health endpoint",
  overview: "Add `GET /health`, so that a load balancer can tell that the API is up.",
  checks: ["npm test"],
  tasks: [
    {
      id: "HEALTH-001",
      title: "Build the report",
      description: "Export `health()` from `src/health.js`.",
      criteria: ["It has a status and an ISO timestamp"],
      verification: ["node --check src/health.js"],
    },
    {
      id: "HEALTH-002",
      title: "Add the route",
      description: "Serve the report from `src/app.js`, beside `/users`.",
      criteria: ["GET /health answers 200", "GET /users answers as before"],
      verification: ["node --test test/health.test.js"],
      depends_on: ["HEALTH-001"],
    },
    {
      id: "HEALTH-003",
      title: "Document it",
      description: "Describe the endpoint in `README.md`.",
      criteria: ["The README names /health"],
      verification: ["grep -q /health README.md"],
      depends_on: ["HEALTH-002"],
    },
  ],
});

export const healthWork = {
  "HEALTH-001": [
    writeFile(
      "src/health.js",
      'export const health = () => ({ status: "ok", timestamp: new Date().toISOString() });\n',
    ),
  ],
  "HEALTH-002": [
    writeFile(
      "src/app.js",
      app(
        'app.get("/health", (request, response) => response.json(health()));\n',
        'import { health } from "./health.js";\n',
      ),
    ),
    writeFile("test/health.test.js", testOf("/health")),
  ],
  "HEALTH-003": [writeFile("README.md", "# Shop API\n\n`GET /health` returns the status and a timestamp.\n")],
};
