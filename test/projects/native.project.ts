import { git, repoWith } from "../support/folders.ts";
import { catchesThenLands, inOneShell, project } from "./real-project.ts";

describe("a compiled project", () => {
  inOneShell("is checked with Cargo", ["cargo --version"], async (shell) => {
    const source = (value: string) =>
      `pub fn three() -> u8 { ${value} }\n#[test]\nfn is_three() { assert_eq!(three(), 3); }\n`;
    const cwd = await project(
      { ".gitignore": "/target\n", "src/lib.rs": source("3") },
      "cargo init --lib --name calc && cargo generate-lockfile --offline",
    );
    await catchesThenLands(
      cwd,
      { path: "src/lib.rs", broken: source("4"), mended: source("1 + 2"), check: "cargo test" },
      shell,
    );
  });

  inOneShell("is checked with Go", ["go version"], async (shell) => {
    const source = (value: string) => `package calc\n\nconst Three = ${value}\n`;
    const test =
      'package calc\n\nimport "testing"\n\nfunc TestThree(t *testing.T) {\n\tif Three != 3 {\n\t\tt.Fail()\n\t}\n}\n';
    const cwd = await project({ "calc.go": source("3"), "calc_test.go": test }, "go mod init calc");
    await catchesThenLands(
      cwd,
      { path: "calc.go", broken: source("4"), mended: source("1 + 2"), check: "go test ./..." },
      shell,
    );
  });

  inOneShell(
    "is checked with Make, with its submodule",
    ["make --version", "cc --version"],
    async (shell) => {
      const library = repoWith({ "three.h": "#define THREE 3\n" });
      const source = (value: string) =>
        `#include "lib/three.h"\nint main(void) { return THREE != ${value}; }\n`;
      const files = {
        ".gitignore": "/main\n",
        Makefile: "main: main.c\n\ntest: main\n\t./main\n",
        "main.c": source("3"),
      };
      const cwd = await project(files);
      git(cwd, "-c", "protocol.file.allow=always", "submodule", "add", library, "lib");
      git(cwd, "commit", "--message", "Add the library");
      await catchesThenLands(
        cwd,
        { path: "main.c", broken: source("4"), mended: source("1 + 2"), check: "make test" },
        shell,
      );
    },
  );
});
