import assert from "node:assert/strict";
import { parsePlan } from "../../src/plan/parse.ts";

function stepsOf(verification) {
  const [{ checks, manual }] = parsePlan(`### T-1: Work\n\n**Verification**:\n\n${verification}`).tasks;
  return [checks, manual];
}

const fence = (code, language = "sh") => `\`\`\`${language}\n${code}\n\`\`\``;

describe("verification steps", () => {
  it("commands that end by themselves are checks", () => {
    const commands = [
      "npm run build && npm test",
      "CI=1 npx vitest run",
      "npm run dev:check",
      "grep -q 'npm run dev' README.md",
      "grep -q '<title>' index.html",
      "timeout 5 npm start",
      "docker compose up -d",
      "jest --watchAll=false",
      "npm start & sleep 1; curl -f localhost:3000",
      "Rscript test.R",
      "! grep -r secret src",
      "echo the build is green",
      "grep -q 'git push' README.md",
      "npm publish --dry-run",
      "npm run test:deploy",
      "bash -n deploy.sh",
      "rm -rf dist /tmp/cache && npm run build",
      "curl -sLo data.zip https://example.org/data.zip",
    ];
    for (const command of commands) assert.deepEqual(stepsOf(fence(command)), [[command], []]);
  });

  it("servers, watchers, browsers and prose are for a person", () => {
    const steps = [
      "npm run dev",
      "PORT=1 pnpm --filter web dev",
      "npm run build && npm start",
      "npx tsc --watch",
      "python -m http.server",
      "uv run uvicorn app:app",
      "docker compose up",
      "open http://localhost:3000",
      "curl -s http://127.0.0.1:8080/health | jq .",
      "Check that the page doesn't flicker",
      "打开浏览器确认",
      "node cli.js show <id>",
    ];
    for (const step of steps) assert.deepEqual(stepsOf(fence(step)), [[], [step]]);
  });

  const everyWay = (text) => [
    stepsOf(fence(text))[0],
    stepsOf(`- ${text}`)[0],
    stepsOf(`- Run \`${text}\``)[0],
    parsePlan(JSON.stringify({ tasks: [{ title: "Work", verification: text }] })).tasks[0].checks,
  ];

  it("a sentence that a shell would accept is no check, however it is written", () => {
    const sentences = [
      "make sure nothing flickers",
      "test with a large file",
      "npm run build exits 0",
      "npm test -> 12 passing",
      "pytest 全部通过",
      "abrir la página principal",
      "N/A",
      "GET /health",
      "pytest path/to/test.py",
    ];
    for (const text of sentences) assert.deepEqual(everyWay(text).flat(), [], text);
  });

  it("a command that ships, rewrites git's state or changes the machine is no check", () => {
    const commands = [
      "npm test && git -C web push",
      "git reset --hard",
      "CI=1 sudo make install",
      "pnpm run deploy:prod",
      "bash scripts/deploy.sh",
      "timeout 60 npx vercel --prod",
      "bash -c 'npm publish'",
      "docker push shop/web & wait",
      "terraform apply",
      "rm -rf ~/.cache",
      "curl -X POST https://example.org/orders",
    ];
    for (const text of commands) assert.deepEqual(everyWay(text).flat(), [], text);
  });

  it("such a command under Setup is left out, with a warning", () => {
    const plan = parsePlan(`## Setup\n\n${fence("sudo apt install jq\nnpm ci")}\n\n## Tasks\n\n- [ ] Work`);
    assert.deepEqual(plan.setup, ["npm ci"]);
    assert.match(plan.problems[0].message, /sudo apt install jq.*will not be run/);
  });

  it("Setup and Checks run ordinary commands and warn of the others, however they are written", () => {
    const plansWith = (command) => [
      ...[fence(command), `- ${command}`, `Run \`${command}\` first.`].flatMap((body) =>
        ["Setup", "Checks"].map((heading) => parsePlan(`## ${heading}\n\n${body}\n\n## Tasks\n\n- [ ] Work`)),
      ),
      ...["setup", "checks"].map((key) =>
        parsePlan(JSON.stringify({ [key]: [command], tasks: [{ title: "Work" }] })),
      ),
    ];
    const outcomesOf = (command) =>
      new Set(
        plansWith(command).map(
          ({ setup, checks, problems }) => `${[...setup, ...checks].join()}, ${problems.length} warned`,
        ),
      );
    for (const command of [
      "rm -rf dist",
      "npm run db:migrate",
      "docker compose run --rm test",
      "test -f x",
      "./run-tests",
    ])
      assert.deepEqual(outcomesOf(command), new Set([`${command}, 0 warned`]));
    for (const command of ["git push", "npm run dev", "open index.html", "vercel", "curl localhost:3000"])
      assert.deepEqual(outcomesOf(command), new Set([", 1 warned"]), command);
  });

  it("a command beside the fence of Setup gives a warning, and mere words give none", () => {
    const setup = `You need Node.\n\n${fence("npm ci")}\n\nThen run \`npm run seed\`.`;
    const plan = parsePlan(`## Setup\n\n${setup}\n\n## Tasks\n\n- [ ] Work`);
    assert.match(plan.problems.map(({ message }) => message).join(), /^"Then run.*is outside the fence/);
  });

  it("comments go, and continued lines, heredocs and loops stay whole", () => {
    const commands = [
      "node a.js \\\n  --fast",
      "node <<'E'\n# kept\nE",
      "for f in a b; do\n  test -f $f\ndone",
    ];
    assert.deepEqual(stepsOf(fence(`# First\n${commands.join("\n")} # last`)), [commands, []]);
  });

  it("a line of prose does not hide the commands around it", () => {
    assert.deepEqual(stepsOf(fence("npm test\nSee that it doesn't hang\nnpm run lint")), [
      ["npm test", "npm run lint"],
      ["See that it doesn't hang"],
    ]);
  });

  it("a transcript gives what was typed, and a sample of output gives nothing", () => {
    assert.deepEqual(stepsOf(`${fence("$ npm test\nok 12", "console")}\n\n${fence("true", "json")}`), [
      ["npm test"],
      [],
    ]);
  });

  it("later lines keep the folder and variables that earlier ones set", () => {
    assert.deepEqual(stepsOf(fence("cd web\nexport A=1\nnpm test\nnpm run lint"))[0], [
      "cd web && export A=1 && npm test",
      "cd web && export A=1 && npm run lint",
    ]);
    assert.deepEqual(stepsOf(fence("cd web && npm test\ncd api && go test"))[0], [
      "cd web && npm test",
      "cd api && go test",
    ]);
  });

  it("a server in the background stays with the lines that use it", () => {
    const script = "npm start &\ncurl -f localhost:3000\nkill %1";
    assert.deepEqual(stepsOf(fence(script)), [[`set -e\n${script}`], []]);
  });

  it("a sentence gives a check only for a command that should succeed", () => {
    const manual = [
      "`GET /health` answers 200",
      "Run `npm run dev` and look",
      "`grep -r old src` finds nothing",
      "`node cli.js nonsense` prints an error",
      "Do not run `npm install`",
    ];
    const items = ["`npm test` passes with no errors", "go test ./...", ...manual].map((item) => `- ${item}`);
    assert.deepEqual(stepsOf(items.join("\n")), [["npm test", "go test ./..."], manual]);
  });
});
