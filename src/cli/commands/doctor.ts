import { examine } from "../../app/doctor.ts";
import { modelSourceFrom } from "../../app/model-source.ts";
import { diagnose } from "../../copilot/diagnose.ts";
import type { Finding } from "../../shell/finding.ts";
import { messageOf } from "../../user-error.ts";
import type { Flags, Invocation } from "../invocation.ts";
import { MARKS } from "../terminal/layout.ts";
import { type Line, prose, styled } from "../terminal/output.ts";

const SUBJECT_WIDTH = 10;

export async function perform({ flags, cwd, output }: Invocation): Promise<number> {
  const findings = await examine(cwd, modelFindings(flags), flags.plan);
  const ok = findings.every((finding) => finding.ok);
  output.printResult({ ok, findings }, findings.map(lineOf));
  return ok ? 0 : 1;
}

async function modelFindings(flags: Flags): Promise<Finding[]> {
  try {
    const { provider, model } = modelSourceFrom(flags, process.env);
    return await diagnose(provider, flags.model ?? model);
  } catch (error) {
    return [{ subject: "Provider", ok: false, detail: messageOf(error) }];
  }
}

function lineOf({ subject, ok, warning, detail }: Finding): Line {
  const mark = !ok ? MARKS.blocked : warning ? styled("yellow", "!") : MARKS.done;
  return prose([mark, styled("bold", ` ${subject.padEnd(SUBJECT_WIDTH)}`)], detail.trim());
}
