import { commandKey } from '../submit/commands.ts';
import type { ExpandedJob } from '../submit/expand.ts';
import { CLUSTER_MARK } from './plan.ts';

/** Macros that the sent file needs for itself, and the log that Perch replaces with its own. */
const reserved =
  /^(?:nil|dollar|cluster(?:id)?|process|procid|step|row|item(?:index)?|dagman_log|perch(?:field\d+|job|nil|comma|space|tab))$/;

/** Attribute names that condor_submit also takes as commands. */
const otherNames = new Map([
  ['cmd', 'executable'],
  ['job_iwd', 'initialdir'],
  ['userlog', 'log'],
  ['transferinputfiles', 'transfer_input_files'],
  ['transferoutputfiles', 'transfer_output_files'],
  ['transferoutputremaps', 'transfer_output_remaps'],
  ['shouldtransferfiles', 'should_transfer_files'],
  ['containerimage', 'container_image'],
  ['jarfiles', 'jar_files'],
  ['jobuniverse', 'universe'],
]);

/** Letter case is kept where it becomes that of a job attribute. */
const keepsCase = /^(?:my\.|request_(?!cpus$|memory$|disk$|gpus$))/;

/** Reads every command and macro of a job, expanded, under one spelling for the whole file. */
export class ValueReader {
  readonly #spellings = new Map<string, string>();

  read(job: ExpandedJob): Record<string, string> {
    const values: Record<string, string> = {};
    for (const name of job.names()) {
      const spelling = this.#spellingOf(name);
      if (reserved.test(spelling)) continue;
      const value = (otherNames.has(name.toLowerCase()) ? job.value(spelling) : undefined) ?? job.value(name);
      if (value) values[spelling] = value;
    }
    return values;
  }

  #spellingOf(name: string): string {
    const key = commandKey(name);
    if (!this.#spellings.has(key)) this.#spellings.set(key, keepsCase.test(key) ? name : (otherNames.get(key) ?? key));
    return this.#spellings.get(key)!;
  }
}

/** Takes what every job has in common out of their values, and returns it. */
export function takeCommon(jobs: { values: Record<string, string> }[]): Record<string, string> {
  const common = Object.entries(jobs[0]?.values ?? {}).filter(([name, value]) =>
    jobs.every((job) => job.values[name] === value),
  );
  const names = new Set(common.map(([name]) => name));
  for (const job of jobs) {
    job.values = Object.fromEntries(Object.entries(job.values).filter(([name]) => !names.has(name)));
  }
  return Object.fromEntries(common);
}

/** A command that calculates with the cluster number, found by comparing with the same job in a real cluster. */
export function calculatesWithCluster(marked: ExpandedJob, real: ExpandedJob, cluster: string): string | undefined {
  return marked.names().find((name) => marked.value(name)?.replaceAll(CLUSTER_MARK, cluster) !== real.value(name));
}
