import { basename } from 'node:path';
import { raisableLimits, type JobAction, type Limit, type Raise } from '../../core/study/hold-facts.ts';
import { actionsDone, amountInWords, limitNames, readAmount } from '../../core/study/holds/amounts.ts';
import { heldAgainInWords } from '../../core/study/holds/groups.ts';
import type { Engine } from '../engine/engine.ts';
import { readCall, readJobs, submissionNumber, wrongCall, type Result } from './subcommand.ts';
import { identityOf, outcomeOf, showCounts } from './outcome.ts';
import { tell } from './terminal.ts';
import { withEngine } from './with-engine.ts';

const releaseOptions = {
  wait: { type: 'boolean' },
  'send-files': { type: 'boolean' },
  memory: { type: 'string' },
  disk: { type: 'string' },
  time: { type: 'string' },
} as const;

function readRaise(limit: Limit, text: string): Raise {
  const amount = readAmount(limit, text);
  if (amount) return { limit, amount };
  throw wrongCall(`--${limit} takes a number and its unit, such as ${limit === 'time' ? '2h' : '6GB'}.`);
}

export async function run(action: JobAction, args: string[]): Promise<Result> {
  const options = { jobs: { type: 'string' }, ...releaseOptions } as const;
  const { values, positionals } = readCall(args, ['SUBMISSION'], options);
  const misplaced = action !== 'release' && Object.keys(releaseOptions).find((name) => name in values);
  if (misplaced) throw wrongCall(`--${misplaced} goes only with "perch release".`);
  const submission = submissionNumber(positionals[0]!);
  const choice = { submission, procs: values.jobs === undefined ? undefined : readJobs(values.jobs) };
  const raises = raisableLimits.flatMap((limit) =>
    values[limit] === undefined ? [] : [readRaise(limit, values[limit])],
  );
  if (raises.length + Number(values['send-files'] ?? false) > 1) {
    throw wrongCall('Give only one of --memory, --disk, --time and --send-files.');
  }

  const perform = async ({ calls }: Engine): Promise<number> => {
    if (raises[0]) return calls.raiseAndRelease({ ...choice, ...raises[0] });
    if (values['send-files']) return (await calls.sendFilesAndRelease(choice)).released;
    const warning = action === 'release' && heldAgainInWords(await calls.heldGroups(submission), choice.procs);
    if (warning) tell(warning);
    return calls.actOnJobs({ ...choice, action });
  };
  return withEngine({ onChange: showCounts }, async (engine) => {
    const changed = await perform(engine);
    const now = engine.submissions.tracker.history.submission(submission);
    const text = actionsDone(action, changed);
    if (!values.wait || !changed) return { json: { ...identityOf(now), changed }, text, failed: !changed };
    tell(text);
    const outcome = await outcomeOf(engine, { ...now, failure: null }, true);
    const worked = (await engine.calls.raisesThatWorked(submission)).map(
      ({ limit, amount }) =>
        `Raising ${limitNames[limit]} to ${amountInWords(limit, amount)} worked. Put it in ${basename(now.file)} too, or the next run may be held again.`,
    );
    return { ...outcome, text: [outcome.text, ...worked].join('\n'), json: { ...(outcome.json as object), changed } };
  });
}
