import { examine } from "../../app/doctor.ts";
import type { Finding } from "../../shell/finding.ts";
import { modelSourceFrom } from "../../app/model-source.ts";
import { workingFolder } from "../../app/settings.ts";
import { diagnose } from "../../copilot/diagnose.ts";
import { messageOf } from "../../user-error.ts";
import type { Flags, Invocation } from "../invocation.ts";
import { MARKS } from "../terminal/layout.ts";
import { type Line, prose, toned } from "../terminal/output.ts";

const SUBJECT_WIDTH = 10;

export async function perform({ flags, output }: Invocation): Promise<number> {
  const findings = await examine(workingFolder(flags.workingDir), modelFindings(flags), flags.plan);
  const ok = findings.every((finding) => finding.ok);
  output.answer({ ok, findings }, findings.map(lineOf));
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
  const mark = !ok ? MARKS.blocked : warning ? toned("yellow", "!") : MARKS.done;
  return prose([mark, toned("bold", ` ${subject.padEnd(SUBJECT_WIDTH)}`)], detail.trim());
}
