// What a task costs when the model answers at once and the check does next to nothing.
import { type Files, write } from "../support/folders.ts";
import { diligent, eventsOf, projectWith } from "../support/project.ts";
import { start } from "./program.ts";
import { type Figure, figures, times } from "./table.ts";

export async function overhead() {
  const large = projectOf(7, {
    ...manyFiles("src", 20_000),
    "package.json": JSON.stringify({ dependencies: { package1: "1.0.0" } }),
    ".gitignore": "node_modules\n",
  });
  write(large, manyFiles("node_modules", 30_000));
  return figures([
    ...(await timesIn(projectOf(11, {}), "Small repository", 0.5)),
    ...(await timesIn(large, "20,000 files and 30,000 in node_modules", 1)),
  ]);
}

export function manyFiles(folder: string, count: number): Files {
  return Object.fromEntries(
    times(count).map((n) => [
      `${folder}/package${n % Math.ceil(count / 50)}/lib/file${n}.js`,
      `export default ${n};\n`,
    ]),
  );
}

const projectOf = (tasks: number, files: Files) =>
  projectWith(
    times(tasks).map((n) => `T-${n}`),
    files,
  );

async function timesIn(cwd: string, name: string, target: number): Promise<Figure[]> {
  const run = await start(cwd, diligent);
  const landings = eventsOf(run, "task.landed").map(({ at }) => at / 1000);
  const isConfined = eventsOf(run, "run.preflight")[0].preflight.commands.kind === "confined";
  const later = Math.max(...landings) - landings[0];
  return [
    { name: `${name}: start, preflight, first task and exit`, value: run.seconds - later, unit: "s" },
    {
      name: `${name}: each later task, ${isConfined ? "sandbox on" : "no sandbox here"}`,
      value: later / (landings.length - 1),
      unit: "s",
      target,
    },
  ];
}
