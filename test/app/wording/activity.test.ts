import assert from "node:assert/strict";
import { wordCount } from "../../../src/app/wording/activity.ts";

describe("a count in words", () => {
  it("takes the next unit where rounding would reach it", () => {
    assert.deepEqual([999, 1000, 999_949, 999_950].map(wordCount), ["999", "1.0k", "999.9k", "1.00M"]);
  });
});
