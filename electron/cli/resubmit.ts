import { randomUUID } from 'node:crypto';
import { chosenConnection, connectionOptions } from './connection-options.ts';
import { encodingOption, namedCodePage } from './encoding-option.ts';
import { readJobs } from './job-numbers.ts';
import { outcomeOf, showCounts } from './outcome.ts';
import { readCall, submissionNumber, wrongCall, type Result } from './subcommand.ts';
import { connectionFor, withEngine } from './with-engine.ts';

export async function run(args: string[]): Promise<Result> {
  const { values, positionals } = readCall(args, ['SUBMISSION'], {
    ...connectionOptions,
    ...encodingOption,
    wait: { type: 'boolean' },
    failed: { type: 'boolean' },
    jobs: { type: 'string' },
    edited: { type: 'boolean' },
    'fresh-rows': { type: 'boolean' },
    'continue-from-results': { type: 'boolean' },
  });
  const submission = submissionNumber(positionals[0]!);
  if (values.failed && values.jobs !== undefined) throw wrongCall('Give either --failed or --jobs, not both.');
  const listed = values.jobs === undefined ? undefined : readJobs(values.jobs);
  const chosen = chosenConnection(values);
  const request = {
    token: randomUUID(),
    submission,
    only: values.failed ? ('failed' as const) : listed,
    freshRows: values['fresh-rows'],
    continueFromResults: values['continue-from-results'],
  };
  const options = { acceptHostKey: values['accept-host-key'], codePage: namedCodePage(values), onChange: showCounts };
  return withEngine(options, async (engine) => {
    const { file } = engine.submissions.tracker.history.record(request.submission);
    const text = values.edited ? (await engine.calls.readTextFile(file)).text : undefined;
    const elsewhere = chosen === undefined ? undefined : connectionFor(engine, chosen);
    return outcomeOf(engine, await engine.submissions.resubmitTo(elsewhere, { ...request, text }), values.wait);
  });
}
