import { outcomeOfWait, showCounts } from './outcome.ts';
import { readCall, submissionNumber, type Result } from './subcommand.ts';
import { withEngine } from './with-engine.ts';

export async function run(args: string[]): Promise<Result> {
  const id = submissionNumber(readCall(args, ['SUBMISSION'], {}).positionals[0]!);
  return withEngine({ onChange: showCounts }, (engine) => outcomeOfWait(engine, id));
}
