// The holds whose code alone says what happened.
import type { Limit } from '../hold-facts.ts';

export interface Cause {
  /** Jobs with the same title are grouped. */
  title: string;
  advice: string;
  remedy?: 'release' | 'send-files' | Limit;
  /** Just releasing the job would lead to a hold again. */
  holdsAgain?: boolean;
  /** The advice instead, where the remedy has been tried and the hold has come back. */
  whenRepeated?: string;
}

export const EDIT_AND_RESUBMIT = 'Correct the submit file, then resubmit.';

/** A fault that may pass, so that a release is worth one try. */
export const passing = (title: string, what: string): Cause => ({
  title,
  advice: `${what} Release it to try again.`.trim(),
  remedy: 'release',
  whenRepeated:
    `${what} A release has been tried, with the same result. Correct the job and resubmit, or show the details to the pool’s administrator.`.trim(),
});

const inFile = (title: string, what: string): Cause => ({
  title,
  advice: `${what} ${EDIT_AND_RESUBMIT}`,
  holdsAgain: true,
});

const causes: [codes: number[], Cause][] = [
  [[1], { title: 'Put on hold by hand', advice: 'It waits until you release it.', remedy: 'release' }],
  [
    [4],
    { title: 'A credential is no longer valid', advice: 'Renew your token or proxy, then release.', remedy: 'release' },
  ],
  [
    [5],
    inFile(
      'One of your rules could not be evaluated',
      'A rule in “If it fails” uses a value that the job doesn’t have.',
    ),
  ],
  [
    [7, 9],
    {
      title: 'The output file could not be opened',
      advice: 'Check that the folder of the output and error files exists and can be written to, then release.',
      remedy: 'release',
    },
  ],
  [
    [8, 10],
    {
      title: 'The standard input file could not be opened',
      advice: 'Check that the file named by “input” exists and can be read.',
      remedy: 'send-files',
    },
  ],
  [[11, 18], passing('A transfer broke off', 'The machine and the access point lost touch.')],
  [
    [14],
    {
      title: 'The job’s folder could not be used',
      advice: 'Its folder is gone, or the machine can’t reach it. Restore the folder and release, or else resubmit.',
      remedy: 'release',
    },
  ],
  [[15], { title: 'Submitted on hold', advice: 'The submit file says “hold = true”.', remedy: 'release' }],
  [[16], { title: 'Waiting for its input files', advice: 'HTCondor releases it when they have all arrived.' }],
  [[19, 43, 44, 48], passing('A setup script failed', 'A script that runs before or after the program failed.')],
  [[20], inFile('Missed its start time', 'No machine was free at its deferral_time.')],
  [[21], passing('The machine stopped it', 'The machine’s own rules ended the run.')],
  [
    [22],
    {
      title: 'The log file could not be opened',
      advice: 'The access point may be out of space, or the log’s folder gone. Mend that, then release.',
      remedy: 'release',
    },
  ],
  [
    [23, 49],
    {
      title: 'Your account could not be used',
      advice:
        'On Windows this follows a change of password: store the new one with condor_store_cred, then release. Elsewhere, ask the pool’s administrator.',
      remedy: 'release',
    },
  ],
  [[25], inFile('The cron schedule is not valid', 'HTCondor can’t read one of its cron_ commands.')],
  [
    [27],
    {
      title: 'A rule of the pool could not be evaluated',
      advice: 'It uses a value that the job doesn’t have. Show the details to the pool’s administrator.',
      holdsAgain: true,
    },
  ],
  [
    [32],
    {
      title: 'The input files are too large',
      advice:
        'They are over the limit of the pool, or of max_transfer_input_mb. Make them smaller, or use shared storage.',
      remedy: 'send-files',
    },
  ],
  [
    [33],
    {
      title: 'The results are too large',
      advice:
        'They are over the limit of the pool, or of max_transfer_output_mb. Bring back fewer files or compress them, then resubmit.',
      holdsAgain: true,
    },
  ],
  [[35, 45], inFile('The container could not be started', 'The image may be misspelt, private or damaged.')],
  [[36], passing('A checkpoint could not be saved', 'A restart file was missing, or could not be sent.')],
];

export const plainCauses: ReadonlyMap<number, Cause> = new Map(
  causes.flatMap(([codes, cause]) => codes.map((code) => [code, cause] as const)),
);
