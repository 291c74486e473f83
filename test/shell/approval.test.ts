import assert from "node:assert/strict";
import { prefixOf, unapprovedParts } from "../../src/shell/approval.ts";
import { chainStages, simpleCommands } from "../../src/shell/syntax.ts";

const rules = {
  prefixes: ["npm install", "git", "rm -rf build"],
  exact: ["npm run lint && FOO=1 node check.js > /tmp/out", "git push"],
};
const none = { prefixes: [], exact: [] };
const lines = (text: string) => text.trim().split(/\n\s*/);

describe("approval", () => {
  const reading = lines(String.raw`
    ls -la src | head -n 5
    cat .env.example src/*.ts "a b.txt"
    grep -rn -A 3 "/health" src --include=*.js
    rg 'process.env' src
    git --no-pager diff HEAD~1..HEAD -- src
    git log --oneline -5; git branch -a
    find . -name '*.ts' -type f | sort | uniq -c
    sed -n '1,20p;/^export/p' src/a.ts
    (cd src && wc -l a.ts) > out/count.txt 2>&1
    echo "at $(git rev-parse HEAD): $?" 2>/dev/null
    if [ -f a ]; then CI=1 cat a; fi
    for name in a b; do echo $name; done
    node --version`);
  for (const command of reading) {
    it(`lets \`${command}\` run`, () => assert.deepEqual(unapprovedParts(command, none), []));
  }

  const asking = lines(String.raw`
    ./ls
    cat /etc/passwd
    cat ~/notes
    cat src/../../x
    cat .\./x
    cat $'\x2fetc/passwd'
    cat $FILE
    cat {.,a}./x
    cat config/.env.local
    cat .e*
    cat < .env
    git show HEAD:.env
    grep -f/etc/passwd a
    grep -e a /etc/passwd
    grep -A3 a /etc/passwd
    grep -nA 3 a /etc/passwd
    grep -r --include=.env KEY .
    grep -r --include='.e*' KEY .
    diff --from-file=../x a
    find . -exec ls {} +
    find . -delete
    sed -i s/a/b/ a
    sed -n 'w out' a
    sed s/a/b/e a
    sed p a -i
    sort -uo a a
    sort --out=a b
    sort *
    uniq a b
    rg --pre sh a
    git -c core.pager=x log
    git diff --output=a
    git grep -Osh a
    git branch -D main
    cd
    cd .git
    PATH=. ls
    PATH=.
    for PATH in .; do ls; done
    printf -v PATH .
    echo $SECRET
    echo $((a))
    echo a > ../out
    echo a >> .git/config
    echo a > .GIT/hooks/pre-commit
    echo a > .g*/config
    echo a > $out
    { ls; } > /tmp/out
    ls() { ls; }
    echo 'unclosed
    ls $(if)`);
  for (const command of asking) {
    it(`asks about \`${command}\`, until it is allowed always`, () => {
      assert.deepEqual(unapprovedParts(command, none), [command]);
      assert.deepEqual(unapprovedParts(command, { prefixes: [prefixOf(command)], exact: [] }), []);
    });
  }

  const parts: [string, string[]][] = [
    ["git status; rm -rf ..", ["rm -rf .."]],
    ["echo $(make a) `make b` | (make c)", ["make a", "make b", "make c"]],
    ["cat > notes.txt <<EOF\n$(make a)\nEOF", ["make a"]],
    ["cat > notes.txt <<'EOF'\n$(make a)\nEOF", []],
    ["npm install left-pad 2>&1 | tail -5 > log", []],
    ["npm installer; npm install $(make a)", ["npm installer", "make a"]],
    [
      "npm install > ~/log; NODE_OPTIONS=-r npm install",
      ["npm install > ~/log", "NODE_OPTIONS=-r npm install"],
    ],
    ["FOO=1 node check.js > /tmp/out; npm run lint 2>&1 | tail", []],
    ["npm run lint -- --fix; npm run lint > ../x", ["npm run lint -- --fix", "npm run lint > ../x"]],
    ["git commit -m push; git stash push; git push; git -C a push", ["git push", "git -C a push"]],
    ["rm -rf build dist; rm -rf build ~", ["rm -rf build ~"]],
  ];
  for (const [command, expected] of parts) {
    it(`judges each part of ${JSON.stringify(command)}`, () =>
      assert.deepEqual(unapprovedParts(command, rules), expected));
  }

  it("lets git push when a prefix names it", () => {
    assert.deepEqual(unapprovedParts("git push origin main", { prefixes: ["git push"], exact: [] }), []);
  });

  it("does not take one approved here-document for another", () => {
    const prefixes = unapprovedParts("python3 <<EOF\nprint(1)\nEOF", none).map(prefixOf);
    assert.deepEqual(unapprovedParts("python3 <<EOF\nprint(1)\nEOF", { prefixes, exact: [] }), []);
    assert.equal(unapprovedParts("python3 <<EOF\nprint(2)\nEOF", { prefixes, exact: [] }).length, 1);
  });

  it("asks about what is too long or too deep to read", () => {
    for (const command of ["ls;".repeat(50_000), `${"echo $(".repeat(5000)}ls${")".repeat(5000)}`]) {
      assert.deepEqual(unapprovedParts(command, none), [command]);
    }
  });

  it("suggests a prefix that is no wider than what was seen", () => {
    const suggestions = {
      "npm install left-pad": "npm install",
      "CI=1 cargo test --all 2>&1": "cargo test",
      "npm run build -- --watch": "npm run build",
      "python3 -m pytest -x": "python3 -m pytest",
      "node scripts/a.js 1": "node scripts/a.js",
      "node --test test/a.js": "node --test",
      "pytest -x tests": "pytest",
      "mkdir -p src/a": "mkdir",
      "node -e 'run()'": "node -e 'run()'",
      "uv run python -c 'run()'": "uv run python -c 'run()'",
      "npx -y tool": "npx -y tool",
      "rm -rf build": "rm -rf build",
      "cat .env": "cat .env",
      "git diff --output=a": "git diff --output=a",
    };
    assert.deepEqual(Object.keys(suggestions).map(prefixOf), Object.values(suggestions));
  });
});

describe("reading a command", () => {
  it("gives the words of each simple command", () => {
    assert.deepEqual(simpleCommands(`A=1 sh "my check.sh" > log && (echo $(./b.sh))`), [
      ["sh", "my check.sh"],
      ["echo", "$(./b.sh)"],
      ["./b.sh"],
    ]);
  });

  it("splits only a top-level chain of &&", () => {
    assert.deepEqual(chainStages("lint && (a && b) && echo '&&' | cat"), [
      "lint",
      "(a && b)",
      "echo '&&' | cat",
    ]);
    for (const command of [
      "a",
      "a && b || c",
      "a && b; c",
      "a && b &",
      "a && '",
      "cd app && a",
      "A=1 && a",
    ]) {
      assert.deepEqual(chainStages(command), [command]);
    }
  });
});
