import { matcherOf, patternsIn } from '../../core/study/plan/fetch-rules.ts';
import { leftInWords, reasonsInWords } from '../../core/study/plan/left-words.ts';
import { plural, sizeInWords } from '../../core/words.ts';
import { homecomingOf, leftBy, leftTallyOf } from './files.ts';
import { readCall, submissionNumber, type Result } from './subcommand.ts';
import { withEngine } from './with-engine.ts';

export async function run(args: string[]): Promise<Result> {
  const { values, positionals } = readCall(args, ['SUBMISSION'], {
    only: { type: 'string' },
    list: { type: 'boolean' },
    folder: { type: 'string' },
  });
  const submission = submissionNumber(positionals[0]!);
  const isMatched = matcherOf(patternsIn(values.only ?? ''));
  return withEngine({}, async (engine) => {
    const { calls } = engine;
    if (values.folder !== undefined) await calls.relocateFolder({ submission, to: values.folder });
    await calls.catchUp(submission);
    const left = await leftBy(engine, submission);
    const chosen = left.filter(({ name }) => isMatched(name));
    if (values.list) {
      const lines = chosen.map(
        ({ job, name, bytes, reason }) => `${name} (${job}): ${sizeInWords(bytes)}. ${reasonsInWords[reason]}.`,
      );
      return { json: { left: chosen }, text: lines.join('\n') || 'No such result is on the access point.' };
    }
    const wanted = chosen.filter(({ reason }) => reason !== 'link');
    for (const [owner, own] of Map.groupBy(wanted, (each) => each.submission)) {
      await calls.fetchLeftResults({ submission: owner, ids: own.map(({ id }) => id) });
    }
    const rest = await leftTallyOf(engine, submission);
    const { json, lines, failed, folder } = await homecomingOf(engine, submission);
    const isAllHome = !wanted.length && !rest.files && !failed;
    const news = isAllHome
      ? `The results of the jobs that have ended are in ${folder}.`
      : `Fetched ${plural(wanted.length, 'result')} that had been left.`;
    const text = `${news} ${leftInWords(rest)}`.trim();
    return { json: { fetched: wanted.length, left: rest.files, ...json }, text: [text, ...lines].join('\n'), failed };
  });
}
