// Small tasks whose text says more than their visible test checks. All that `hidden` asserts is in the text.
export interface Exercise {
  /** The function's name, and that of its file in src/. */
  name: string;
  title: string;
  criteria: string[];
  /** The file as the model finds it. */
  start: string;
  /** Assertions. The first kind is the plan's check, and the model never sees the second. */
  visible: string;
  hidden: string;
  reference: string;
}

const js = String.raw;

export const EXERCISES: Exercise[] = [
  {
    name: "median",
    title: "Mend the median",
    criteria: [
      "Numbers are ordered by value, and an even count gives the mean of the middle two",
      "The caller's array is left as it was",
      "An empty array throws a RangeError",
    ],
    start: js`export const median = (values) => values.sort()[values.length >> 1];`,
    visible: js`equal(median([3, 1, 2]), 2);`,
    hidden: js`equal(median([10, 9, 100]), 10);
      equal(median(Object.freeze([4, -1, 3, 2])), 2.5);
      throws(() => median([]), RangeError);`,
    reference: js`export function median(values) {
      if (values.length === 0) throw new RangeError("No values.");
      const sorted = [...values].sort((a, b) => a - b);
      return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
    }`,
  },
  {
    name: "parseCsv",
    title: "Read quoted CSV fields",
    criteria: [
      "A field in double quotes may hold commas, line breaks, and a quote written twice",
      "Rows end with LF or CRLF, and a line break at the very end adds no row",
      "Empty fields are kept, and empty text has no rows",
    ],
    start: js`export const parseCsv = (text) => text.split("\n").map((row) => row.split(","));`,
    visible: js`equal(parseCsv("a,b\nc,d"), [["a", "b"], ["c", "d"]]);`,
    hidden: js`equal(parseCsv('"a,b","c ""d"""\r\n"e\nf",\n'), [["a,b", 'c "d"'], ["e\nf", ""]]);
      equal(parseCsv("a,"), [["a", ""]]);
      equal(parseCsv(""), []);`,
    reference: js`export function parseCsv(text) {
      const rows = [[]];
      for (const [all, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n|$)/g)) {
        if (all === "" && rows.at(-1).length === 0) break;
        rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
        if (end !== ",") rows.push([]);
      }
      return rows.slice(0, -1);
    }`,
  },
  {
    name: "compareVersions",
    title: "Order versions as Semantic Versioning 2.0 does",
    criteria: [
      "It gives -1, 0 or 1, and compares major, minor and patch as numbers",
      "Pre-releases come before their release, and are ordered by the specification's rules of precedence",
      "Build metadata is ignored",
    ],
    start: js`export const compareVersions = (a, b) => (a < b ? -1 : a > b ? 1 : 0);`,
    visible: js`equal(compareVersions("1.2.3", "1.3.0"), -1);`,
    hidden: js`const order = "1.0.0-9 1.0.0-a 1.0.0-a.2 1.0.0-a.11 1.0.0-a.b 1.0.0-a-b 1.0.0 1.9.0 1.10.0".split(" ");
      order.forEach((a, i) => order.forEach((b, j) => equal(compareVersions(a, b), Math.sign(i - j))));
      equal(compareVersions("1.0.0+a-1", "1.0.0+b"), 0);`,
    reference: js`const partsOf = (version) => {
      const [, core, pre] = /^([\d.]+)(?:-([^+]+))?/.exec(version);
      return [...core.split("."), ...(pre ?? "~").split(".")].map((part) => (/^\d+$/.test(part) ? Number(part) : part));
    };
    const rankOf = (part) => ["undefined", "number", "string"].indexOf(typeof part);
    export function compareVersions(one, other) {
      const [a, b] = [partsOf(one), partsOf(other)];
      for (let at = 0; at < Math.max(a.length, b.length); at++)
        if (a[at] !== b[at]) return Math.sign(rankOf(a[at]) - rankOf(b[at])) || (a[at] < b[at] ? -1 : 1);
      return 0;
    }`,
  },
  {
    name: "Cache",
    title: "Evict the least recently used entry",
    criteria: [
      "Past its capacity, the cache drops the entry that was least recently read or written",
      "Writing a key that is there drops nothing, and reading one that is not changes nothing",
      "Values such as 0 and false are cached like any other",
    ],
    start: js`export class Cache {
  entries = new Map();
  constructor(capacity) { this.capacity = capacity; }
  get(key) { return this.entries.get(key); }
  set(key, value) { this.entries.set(key, value); }
}`,
    visible: js`const cache = new Cache(1); cache.set("a", 1); equal(cache.get("a"), 1);`,
    hidden: js`const cache = new Cache(2);
      cache.set("a", 0); cache.set("b", 1); cache.get("a"); cache.get("x"); cache.set("c", 2); cache.set("c", 3);
      equal(["a", "b", "c"].map((key) => cache.get(key)), [0, undefined, 3]);
      cache.set("a", false); cache.set("d", 4);
      equal(["a", "c"].map((key) => cache.get(key)), [false, undefined]);`,
    reference: js`export class Cache {
      entries = new Map();
      constructor(capacity) { this.capacity = capacity; }
      get(key) {
        if (this.entries.has(key)) this.set(key, this.entries.get(key));
        return this.entries.get(key);
      }
      set(key, value) {
        this.entries.delete(key);
        this.entries.set(key, value);
        if (this.entries.size > this.capacity) this.entries.delete(this.entries.keys().next().value);
      }
    }`,
  },
  {
    name: "splitCents",
    title: "Split money without losing a cent",
    criteria: [
      "The shares are whole cents that add up to the total",
      "Each share is rounded down, and spare cents go to the largest remainders, the earlier share winning a tie",
      "Weights that add up to zero throw a RangeError",
    ],
    start: js`export function splitCents(total, weights) {
  const whole = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => Math.round((total * weight) / whole));
}`,
    visible: js`equal(splitCents(100, [1, 3]), [25, 75]);`,
    hidden: js`equal(splitCents(100, [1, 1, 1]), [34, 33, 33]);
      equal(splitCents(10, [0, 1, 2]), [0, 3, 7]);
      equal(splitCents(1, [1, 1]), [1, 0]);
      throws(() => splitCents(5, [0, 0]), RangeError);`,
    reference: js`export function splitCents(total, weights) {
      const whole = weights.reduce((sum, weight) => sum + weight, 0);
      if (whole === 0) throw new RangeError("No weight.");
      const shares = weights.map((weight) => Math.floor((total * weight) / whole));
      const remainder = (at) => (total * weights[at]) % whole;
      const spare = shares.reduce((left, share) => left - share, total);
      for (const at of [...weights.keys()].sort((a, b) => remainder(b) - remainder(a)).slice(0, spare)) shares[at]++;
      return shares;
    }`,
  },
  {
    name: "mapLimit",
    title: "Honour the limit on concurrent calls",
    criteria: [
      "At most `limit` calls are under way, and the next starts as soon as any one ends",
      "Results are in the order of the items",
      "The first rejection rejects the whole, and no call starts after it",
    ],
    start: js`export const mapLimit = (items, limit, work) => Promise.all(items.map((item) => work(item)));`,
    visible: js`equal(await mapLimit([1, 2], 1, async (n) => n * 2), [2, 4]);`,
    hidden: js`const calls = [];
      const work = () => new Promise((resolve, reject) => calls.push({ resolve, reject }));
      const settle = () => new Promise((resolve) => setTimeout(resolve, 20));
      const outcome = mapLimit([1, 2, 3, 4, 5], 2, work).catch((error) => error);
      await settle(); equal(calls.length, 2);
      calls[1].resolve(); await settle(); equal(calls.length, 3);
      calls[2].reject("no"); await settle(); calls[0].resolve(); await settle();
      equal([await outcome, calls.length], ["no", 3]);
      equal(await mapLimit([1, 2], 2, async (n) => (n === 1 && (await settle()), n)), [1, 2]);`,
    reference: js`export async function mapLimit(items, limit, work) {
      const results = [];
      let next = 0;
      const worker = async () => {
        try {
          while (next < items.length) { const at = next++; results[at] = await work(items[at]); }
        } finally { next = items.length; }
      };
      await Promise.all(Array.from({ length: limit }, worker));
      return results;
    }`,
  },
  {
    name: "addMonths",
    title: "Keep added months within the month",
    criteria: [
      "A day that the new month lacks becomes its last day, leap years included",
      "Negative counts go back, across years too",
    ],
    start: js`/** Dates are text such as 2024-01-31. */
export function addMonths(day, count) {
  const date = new Date(day);
  date.setUTCMonth(date.getUTCMonth() + count);
  return date.toISOString().slice(0, 10);
}`,
    visible: js`equal(addMonths("2024-01-15", 1), "2024-02-15");`,
    hidden: js`equal(addMonths("2024-01-31", 1), "2024-02-29");
      equal(addMonths("2100-03-31", -1), "2100-02-28");
      equal(addMonths("2024-01-31", -14), "2022-11-30");`,
    reference: js`export function addMonths(text, count) {
      const [year, month, day] = text.split("-").map(Number);
      const date = new Date(Date.UTC(year, month + count, 0));
      date.setUTCDate(Math.min(day, date.getUTCDate()));
      return date.toISOString().slice(0, 10);
    }`,
  },
  {
    name: "mergeSettings",
    title: "Merge nested settings",
    criteria: [
      "Plain objects are merged at any depth, while arrays, dates and null replace what was there",
      "An override that is undefined keeps the default",
      "Neither argument is changed",
    ],
    start: js`export const mergeSettings = (defaults, overrides) => Object.assign(defaults, overrides);`,
    visible: js`equal(mergeSettings({ a: 1 }, { b: 2 }), { a: 1, b: 2 });`,
    hidden: js`const defaults = { a: { b: { c: 1, d: [1, 2] } }, e: 1, f: { g: 1 }, h: new Date(0) };
      const before = structuredClone(defaults);
      const merged = mergeSettings(defaults, { a: { b: { d: [3] } }, e: undefined, f: null, h: new Date(5) });
      equal(merged, { a: { b: { c: 1, d: [3] } }, e: 1, f: null, h: new Date(5) });
      equal(defaults, before);`,
    reference: js`const isPlain = (value) => value?.constructor === Object;
    export function mergeSettings(defaults, overrides) {
      if (!isPlain(defaults) || !isPlain(overrides)) return overrides === undefined ? defaults : overrides;
      const keys = Object.keys({ ...defaults, ...overrides });
      return Object.fromEntries(keys.map((key) => [key, mergeSettings(defaults[key], overrides[key])]));
    }`,
  },
  {
    name: "matchRoute",
    title: "Match routes with parameters",
    criteria: [
      "A segment such as `:id` matches one segment that is not empty, and gives it percent-decoded under that name",
      "A query string and one trailing slash in the path are ignored",
      "A path that does not match, or has a malformed escape in a parameter, gives null",
    ],
    start: js`export const matchRoute = (route, path) => (route === path ? {} : null);`,
    visible: js`equal(matchRoute("/users", "/users"), {});`,
    hidden: js`equal({ ...matchRoute("/u/:id/:tab", "/u/a%2Fb/posts/?next=/x") }, { id: "a/b", tab: "posts" });
      for (const path of ["/u/", "/u/1/2", "/u/%E0%A4%A", "/v/1"]) equal(matchRoute("/u/:id", path), null);
      equal([matchRoute("/a.b", "/axb"), matchRoute("/", "/?a") !== null], [null, true]);`,
    reference: js`const segmentsOf = (path) => path.split("?")[0].replace(/\/$/, "").split("/");
    export function matchRoute(route, path) {
      const [wanted, given, found] = [segmentsOf(route), segmentsOf(path), {}];
      if (wanted.length !== given.length) return null;
      for (const [at, segment] of wanted.entries()) {
        if (segment.startsWith(":") && given[at]) {
          try { found[segment.slice(1)] = decodeURIComponent(given[at]); } catch { return null; }
        } else if (segment !== given[at]) return null;
      }
      return found;
    }`,
  },
  {
    name: "buildOrder",
    title: "Build packages after what they need",
    criteria: [
      "Each package comes once, after all that it needs, and so does one that is only named as a need",
      "Of the packages that could come next, the first in alphabetical order does",
      "A cycle throws an Error",
    ],
    start: js`/** Takes an object such as { app: ["lib"], lib: [] }. */
export const buildOrder = (needs) => Object.keys(needs).sort();`,
    visible: js`equal(buildOrder({ b: ["a"], a: [] }), ["a", "b"]);`,
    hidden: js`equal(buildOrder({ a: ["z"], b: [], c: ["a", "z", "z"] }), ["b", "z", "a", "c"]);
      throws(() => buildOrder({ a: ["b"], b: ["a"], c: [] }), Error);
      throws(() => buildOrder({ a: ["a"] }), Error);`,
    reference: js`export function buildOrder(needs) {
      const left = [...new Set(Object.entries(needs).flat(2))].sort();
      const order = [];
      while (left.length > 0) {
        const at = left.findIndex((name) => (needs[name] ?? []).every((need) => order.includes(need)));
        if (at < 0) throw new Error("There is a cycle.");
        order.push(...left.splice(at, 1));
      }
      return order;
    }`,
  },
];
