import { remembered } from '../../remember.ts';
import { formatEnvironment, isCopied, parseEnvironment } from '../../submit/arguments.ts';
import { commandTable } from '../../submit/command-table.ts';
import { commandKey } from '../../submit/commands.ts';
import { overruledValue, overrulingAttributes } from '../../submit/job-ad/job-files.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { hasLatePart, partsIn } from '../../submit/late.ts';
import type { World } from '../../submit/world.ts';
import { filled } from './late-values.ts';

/** Macros that the sent file needs for itself, and the log that Perch replaces with its own. */
const reserved =
  /^(?:nil|dollar|cluster(?:id)?|process|procid|step|row|item(?:index)?|dagman_log|perch(?:(?:field|late|cluster)\d+|job|nil|comma|space|tab|root))$/;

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

/** A longer value under a name that is no known command is a macro, such as a list of files, and is already used. */
const LONGEST_UNKNOWN = 1000;

const overruled = new Map(
  Object.entries(overrulingAttributes).map(([command, name]) => [`my.${name.toLowerCase()}`, command]),
);

/** Reads every command and macro of a job, expanded, under one spelling for the whole file. */
export class ValueReader {
  readonly #spellings = new Map<string, string>();

  read(job: ExpandedJob): Record<string, string> {
    const values: Record<string, string> = {};
    const attributes: string[] = [];
    for (const name of job.names()) {
      const spelling = this.#spellingOf(name);
      if (reserved.test(spelling)) continue;
      const value = (otherNames.has(name.toLowerCase()) ? job.value(spelling) : undefined) ?? job.value(name);
      const command = overruled.get(spelling.toLowerCase());
      if (command && overruledValue(job, command) !== undefined) attributes.push(command);
      else if (
        value &&
        (value.length <= LONGEST_UNKNOWN || commandTable.has(spelling) || keepsCase.test(spelling.toLowerCase()))
      )
        values[spelling] = value;
    }
    for (const command of attributes) values[command] = overruledValue(job, command)!;
    return values;
  }

  #spellingOf(name: string): string {
    const key = commandKey(name);
    return remembered(this.#spellings, key, () => (keepsCase.test(key) ? name : (otherNames.get(key) ?? key)));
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

/** A command that uses the cluster number in a way that can't wait for it, found by comparing with a real cluster. */
export function misusesCluster(late: ExpandedJob, real: () => ExpandedJob): string | undefined {
  const names = late.names().filter((name) => hasLatePart(late.value(name) ?? ''));
  const landing = { cluster: names.length && Number(real().expand('$(ClusterId)')), root: '' };
  return names.find((name) => filled(partsIn(late.value(name)!), landing) !== real().value(name));
}

/** They describe a computer, so those of the access point are the ones that plain condor_submit would copy. */
const ofTheComputer =
  /^(?:\w*path|home|user(?:name|profile)?|logname|shell|pwd|te?mp(?:dir)?|host(?:name)?|_condor_.*)$/i;

/** Over SSH, `getenv` would look only on the access point. What it names and is set here goes in `environment`. */
export function copyVariables(
  values: Record<string, string>,
  environment: Record<string, string | undefined>,
  { submitter }: World,
): void {
  const { getenv = '' } = values;
  // All of a workstation's variables would hand its secrets to the pool.
  if (/^(?:true|yes|false|no|\*)$/i.test(getenv) || !/(?:^|[\s,;])\w/.test(getenv)) return;
  const own = parseEnvironment(values.environment ?? '', submitter.opSys === 'WINDOWS' ? 'win32' : 'linux');
  if (!own.ok) return;
  const copied = Object.entries(environment).flatMap(([name, value = '']) => {
    const isWanted = isCopied(name, getenv) && !ofTheComputer.test(name) && !/[\r\n]/.test(value);
    return isWanted && !own.variables.some((each) => each.name === name) ? { name, value } : [];
  });
  if (copied.length) values.environment = formatEnvironment([...copied, ...own.variables]);
}
