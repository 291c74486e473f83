import assert from "node:assert/strict";
import { asksQuestion } from "../../src/agent/question.ts";

const questions = [
  "Which database should I use?",
  "Postgres or SQLite?",
  "Should the route need a token? The task does not say.",
  "**Which port?**\n\n1. 3000\n2. 8080",
  "Tabs or spaces?\n- tabs\n- spaces",
  "Should I use `a` or `b`?\n\nLet me know.",
  "Do you want me to keep the old route or remove it?",
  "要用哪个数据库？请告诉我。",
  "Quelle base de données choisir ?",
];

const statements = [
  "",
  "I added the route.",
  "Done. Is there anything else I can help with?",
  "All done! Would you like me to add more tests?",
  "Here is my approach. Shall I proceed?",
  "Why did it fail? The import was wrong. It is mended now.",
  "## What did I change?\n\nThe route.",
  "I used user?.name ?? 'none' and a ? b : c for /users?id=1",
  "I wrote `/colou?` there.",
  'The dialog now says "Are you sure?"',
  "I ran:\n```sql\nSELECT * FROM t WHERE you = x?\n```",
  "已完成。还有什么需要帮忙的吗？",
];

describe("a question in prose", () => {
  for (const text of questions) it(`is in ${JSON.stringify(text)}`, () => assert.ok(asksQuestion(text)));
  for (const text of statements)
    it(`is not in ${JSON.stringify(text)}`, () => assert.ok(!asksQuestion(text)));
});
