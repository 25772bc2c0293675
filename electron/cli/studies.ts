// The commands "studies", "label" and "delete".
import { resolve } from 'node:path';
import type { Entry } from '../../core/api/studies.ts';
import type { Study } from '../../core/study/study.ts';
import { plural } from '../../core/words.ts';
import { columnsOf, timeOf } from './history.ts';
import { readCall, wrongCall, type Result } from './subcommand.ts';
import { withEngine } from './with-engine.ts';

const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;

const entryOf = (given: string): Entry => (/^\d{1,15}$/.test(given) ? Number(given) : resolve(given));

function jsonOf({ file, name, note, isArchived, submissions, latest, counts }: Study): object {
  const lastSubmittedAt = new Date(latest.createdAt).toISOString();
  return { file, name, note, archived: isArchived, submissions, latestSubmission: latest.id, lastSubmittedAt, counts };
}

function cellsOf({ name, isArchived, latest, counts, file, note }: Study): string[] {
  const cases = Object.entries(counts).flatMap(([state, count]) => (count ? `${count} ${state}` : []));
  const title = isArchived ? `${name} (archived)` : name;
  return [title, timeOf(latest.createdAt), cases.join(', ') || 'not run', file, note.replace(/\s+/g, ' ')];
}

export async function studies(args: string[]): Promise<Result> {
  const { search = '', archived = false } = readCall(args, [], { search: text, archived: flag }).values;
  const { rows } = await withEngine({}, ({ calls }) =>
    calls.listStudies({ search, withArchived: archived, limit: Number.MAX_SAFE_INTEGER }),
  );
  const table = columnsOf(['Study', 'Last submitted', 'Cases', 'File', 'Note'], rows.map(cellsOf));
  return { json: rows.map(jsonOf), text: rows.length ? table : 'No study was found.' };
}

export async function label(args: string[]): Promise<Result> {
  const options = { name: text, note: text, archive: flag, unarchive: flag };
  const { values, positionals } = readCall(args, ['FILE or SUBMISSION'], options);
  const { name, note, archive, unarchive } = values;
  if (!Object.keys(values).length) throw wrongCall('Give --name, --note, --archive or --unarchive.');
  if (archive && unarchive) throw wrongCall('Give --archive or --unarchive, not both.');
  const entry = entryOf(positionals[0]!);
  return withEngine({}, async ({ calls }) => {
    await calls.labelEntry({ entry, label: { name, note, isArchived: archive ?? (unarchive && false) } });
    const now =
      typeof entry === 'number' ? (await calls.describeSubmissions([entry]))[0]! : (await calls.studyOf(entry))!;
    return { json: { name: now.name, note: now.note, archived: now.isArchived }, text: '' };
  });
}

export async function remove(args: string[]): Promise<Result> {
  const entry = entryOf(readCall(args, ['FILE or SUBMISSION'], {}).positionals[0]!);
  const { submissions, cases } = await withEngine({}, ({ calls }) => calls.deleteEntry(entry));
  const notRun =
    cases && typeof entry === 'number' ? ` ${plural(cases, 'case now counts', 'cases now count')} as not run.` : '';
  return {
    json: { submissions, cases },
    text: `Deleted ${plural(submissions, 'submission')} from the history. No file was touched.${notRun}`,
  };
}
