import assert from "node:assert/strict";
import { givesPromise } from "../../../src/loop/classic/promise.ts";

const phrase = "任務完成！🥇";
const gives = (reply: string) =>
  givesPromise(reply.replaceAll("TAG", `<promise>${phrase}</promise>`), phrase);

const statements = [
  "TAG",
  "Done.\r\n\r\nTAG\r\n",
  "TAG\n\nHere is what I did.",
  "All tests pass. TAG",
  "All tests pass after the fix: TAG",
  "It did not build at first. Now it does. TAG.",
  "**TAG** ✅",
  "全部完成。TAG",
  "The result:\nTAG",
  'It prints "hello" TAG',
  "I ran `npm test`. TAG",
  "```sh\nnpm test\n```\nTAG",
  "<think>Is it done?</think>TAG",
];

const mentions = [
  "",
  phrase,
  "<promise>任務完成!🥇</promise>",
  `<promise> ${phrase} </promise>`,
  `<PROMISE>${phrase}</PROMISE>`,
  "I will not print TAG yet",
  "I won't say TAG",
  "When the tests pass, I'll write TAG.",
  "Two tests fail, so no TAG",
  "You asked me for TAG",
  "The phrase to end with is TAG",
  "It is too early to print TAG",
  "Am I ready for TAG?",
  "还没完成，不能输出TAG",
  "Once it is done I will print:\n\nTAG\n\nFor now, two tests fail.",
  "I saw TAG\nin the notes.",
  "`TAG`",
  '"TAG"',
  "它写着「TAG」",
  "> TAG",
  "Like so\n\n    TAG",
  "```\nTAG\n```",
  "~~~\nTAG",
  "````md\n```\nTAG\n```\n````",
  "```\n```js\nTAG\n```",
  "<!--\nTAG\n-->",
  "<think>\nTAG\n</think>\nMore to do.",
];

describe("the promise", () => {
  for (const reply of statements) it(`is given by ${JSON.stringify(reply)}`, () => assert.ok(gives(reply)));
  for (const reply of mentions)
    it(`is not given by ${JSON.stringify(reply)}`, () => assert.ok(!gives(reply)));

  it("is exact in case, whatever its characters", () => {
    assert.ok(givesPromise("<promise>`a` is (not) $&</promise>", "`a` is (not) $&"));
    assert.ok(!givesPromise("<promise>done</promise>", "DONE"));
  });
});
