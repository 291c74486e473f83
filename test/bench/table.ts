// Figures as Markdown.
export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** The most that `value` may be. */
  target?: number;
}

export function table(head: string[], rows: (string | number)[][]) {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "number" ? number(cell) : cell)));
  return [head, head.map(() => "---"), ...cells].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

export function figures(list: Figure[]) {
  return table(
    ["Figure", "Measured", "Target", "Met"],
    list.map(({ name, value, unit, target }) => [
      name,
      `${number(value)} ${unit}`,
      target === undefined ? "" : `${number(target)} ${unit}`,
      target === undefined ? "" : verdict(value, target),
    ]),
  );
}

export function verdict(value: number, target: number) {
  return value <= target ? "yes" : `**no**, ${Math.ceil((value / target - 1) * 100)}% over`;
}

export function number(value: number) {
  return value.toLocaleString("en-US", { maximumFractionDigits: Math.abs(value) < 100 ? 2 : 0 });
}

export const times = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

export const sum = (values: number[]) => values.reduce((total, each) => total + each, 0);
