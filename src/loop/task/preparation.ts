import type { Job } from "./job.ts";

/** Readies an Executor's workspace. The brief needs only the files, so Setup runs while the model writes its first reply. */
export class Preparation {
  readonly #job: Job;
  #settingUp: Promise<void> | undefined;

  constructor(job: Job) {
    this.#job = job;
  }

  /** The first brief is written between the checkout and Setup, which may change the files for a while. */
  async around(writeBrief: () => Promise<string>): Promise<string> {
    if (this.#settingUp) return writeBrief();
    const { loop, site, work } = this.#job;
    await site.workspace.checkout(work.change.base, work.change.commit);
    this.#job.takeHints();
    const brief = await writeBrief();
    this.#settingUp = this.#setUp();
    this.#settingUp.catch((error: unknown) => loop.run.fail(error));
    return brief;
  }

  async ended(): Promise<void> {
    await this.#settingUp;
  }

  async #setUp(): Promise<void> {
    const { loop, site, plan, work } = this.#job;
    await loop.setup.afterCheckout(site, plan, work.change.base, work.change.commit);
    // From here on, whatever is done to the files is the task's work.
    await this.#job.save({ workspace: site.root });
  }
}
