import { hasCode } from '../../core/errors.ts';
import { identityOf } from './outcome.ts';
import { readCall, submissionNumber, type Result } from './subcommand.ts';
import { withEngine } from './with-engine.ts';

export async function run(args: string[]): Promise<Result> {
  const id = submissionNumber(readCall(args, ['SUBMISSION'], {}).positionals[0]!);
  return withEngine({}, async ({ calls }) => {
    // One that can be followed after all is not forgotten, nor one whose login was never tried.
    await calls.catchUp(id).catch((error: unknown) => {
      if (hasCode(error, 'cancelled', 'no-terminal')) throw error;
    });
    const forgotten = await calls.forget(id);
    return {
      json: { ...identityOf(forgotten), state: forgotten.state },
      text: `Perch no longer follows submission ${id}. If the pool still has jobs of it, "perch remove ${id}" takes them out.`,
    };
  });
}
