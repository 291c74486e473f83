import assert from "node:assert/strict";
import { hostAllowed, registryHosts } from "../../src/shell/hosts.ts";
import { folderWith } from "../support/folders.ts";
import { withVariables } from "./commands.ts";

describe("hosts", () => {
  it("are allowed by name, by wildcard and by port", () => {
    const allowed = ["Example.com", "*.corp.test", "localhost:5432", "[::1]", "not a host"];
    const yes = ["example.com", "EXAMPLE.com.:443", "a.b.corp.test", "localhost:5432", "[::1]:80"];
    const no = [
      "a.example.com",
      "example.com.test",
      "corp.test",
      "xcorp.test",
      "localhost",
      "localhost:22",
      "a@example.com",
      "",
    ];
    assert.deepEqual(
      [...yes, ...no].filter((host) => hostAllowed(host, allowed)),
      yes,
    );
  });

  it("are the registries that package managers are configured with, and no other address in their files", async () => {
    const home = folderWith({
      ".npmrc": "@a:registry=https://ada:pw@npm.test/\n; registry=https://old.test\nproxy=http://proxy.test",
      ".config/pip/pip.conf": "[global]\nextra-index-url =\n  https://pip1.test/simple\n  https://pip2.test",
      ".cargo/config.toml": '[source.m]\nregistry = "sparse+https://cargo.test/"',
      ".m2/settings.xml":
        '<settings xmlns="http://schema.test"><mirror><url>https://maven.test</url></mirror>',
    });
    const project = folderWith({
      ".npmrc": "registry=http://127.0.0.1:4873/",
      ".yarnrc.yml": 'npmRegistryServer: "https://yarn.test"',
      "pyproject.toml":
        '[project.urls]\nHomepage = "https://home.test"\n[[tool.uv.index]]\nurl = "https://uv.test"',
    });
    const variables = {
      HOME: home,
      USERPROFILE: home,
      npm_config_userconfig: `${home}/.npmrc`,
      GOPROXY: "https://go.test,direct",
    };
    const hosts = await withVariables(variables, () => registryHosts(project));
    assert.ok(["registry.npmjs.org", "pypi.org", "127.0.0.1:4873"].every((host) => hosts.includes(host)));
    assert.deepEqual(
      hosts.filter((host) => host.endsWith(".test")).sort(),
      ["cargo", "go", "maven", "npm", "pip1", "pip2", "uv", "yarn"].map((name) => `${name}.test`),
    );
  });
});
