import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { fetchUrlTool } from "../../../src/agent/tools/fetch-url.ts";
import { hostAllowed } from "../../../src/shell/hosts.ts";
import { use } from "./use.ts";

const pages: Record<string, [status: number, type: string, body: string]> = {
  "/page": [200, "text/html", "<nav>Menu</nav><script>code()</script><p>你好 &amp; welcome</p>"],
  "/long": [200, "application/json", "1".repeat(3e6)],
  "/image": [200, "image/png", "PNG"],
  "/missing": [404, "text/plain", "No such page"],
};

describe("fetch_url", () => {
  const servers: Server[] = [];
  afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

  async function site() {
    const visits: string[] = [];
    const server = createServer(({ url = "" }, response) => {
      visits.push(url);
      const [status, type, body] = pages[url] ?? [302, "text/plain", ""];
      const location = url.split("?to=")[1] ?? url;
      response.writeHead(status, { "content-type": type, ...(status === 302 && { location }) }).end(body);
    });
    servers.push(server.listen(0, "127.0.0.1"));
    await once(server, "listening");
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    return { host, origin: `http://${host}`, visits, server };
  }

  const fetchWith = (allowed: string[], url: string) =>
    use(
      fetchUrlTool(async (host) => hostAllowed(host, allowed)),
      { url },
    );

  it("gives a page as bounded text, from a host allowed with or without its port", async () => {
    const { host, origin } = await site();
    assert.equal(await fetchWith([host], `${origin}/page`), "你好 & welcome");
    assert.equal((await fetchWith(["127.0.0.1"], `${origin}/long`)).length, 20_001);
  });

  it("follows a redirect only to an allowed port", async () => {
    const [a, b] = [await site(), await site()];
    const url = `${a.origin}/go?to=${b.origin}/page`;
    await assert.rejects(fetchWith([a.host], url), { message: `The user has not allowed ${b.host}.` });
    assert.deepEqual(b.visits, []);
    assert.match(await fetchWith([a.host, b.host], url), /welcome/);
  });

  it("asks once for a host that redirects to itself", async () => {
    const { host, origin } = await site();
    const asked: string[] = [];
    await use(
      fetchUrlTool(async (each) => asked.push(each) > 0),
      { url: `${origin}/go?to=/page` },
    );
    assert.deepEqual(asked, [host]);
  });

  it("gives up on a page that never begins or never ends, even after a garbage collection", async () => {
    setFlagsFromString("--expose-gc");
    const { origin, server } = await site();
    server.removeAllListeners("request").on("request", ({ url }, response) => {
      if (url === "/endless") response.write("a");
      runInNewContext("gc()");
    });
    const tool = fetchUrlTool(async () => true, 200);
    for (const path of ["/silent", "/endless"])
      await assert.rejects(use(tool, { url: origin + path }), /timeout/);
  });

  it("says why a page cannot be had", async () => {
    const { host, origin, server } = await site();
    await assert.rejects(fetchWith([host], `${origin}/missing`), /HTTP 404\nNo such page/);
    await assert.rejects(fetchWith([host], `${origin}/image`), /not text but image\/png/);
    await assert.rejects(fetchWith([host], `${origin}/circle`), /redirects too often/);
    await assert.rejects(fetchWith([host], `${origin}/go?to=data:,text`), /Only http and https/);
    await assert.rejects(fetchWith([host], "docs/page"), /whole address/);
    server.removeAllListeners("request").on("request", (request) => request.destroy());
    await assert.rejects(fetchWith([host], `${origin}/page`), /did not answer\. (?!fetch failed)/);
  });
});
