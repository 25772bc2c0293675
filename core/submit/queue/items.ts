import { rememberingLast } from '../../remember.ts';
import type { Queue } from '../document.ts';
import { LineReader, trimSpace } from '../lines.ts';
import type { QueueSource } from '../queue-header.ts';
import type { Reading } from '../reading.ts';
import { quoted, Refusal } from '../refusal.ts';
import { glob } from './glob.ts';

/** One analysis expands a file several times over, and each edit starts another. */
const linesOf = rememberingLast((text): string[] => {
  if (!text) return [];
  // Most lists continue no line, and plain splitting is several times quicker.
  if (!/\\\s*$/m.test(text)) return text.replace(/\n$/, '').split('\n').map(trimSpace);
  const reader = new LineReader(text);
  const lines: string[] = [];
  for (let line = reader.next('row'); line; line = reader.next('row')) lines.push(line.text);
  return lines;
});

function matchingItems(
  source: QueueSource & { kind: 'matching' },
  queue: Queue,
  reading: Reading,
): string[] | undefined {
  const folders = reading.setting('SubmitMatchDirectories', 'submit_match_directories');
  if (folders && !/^(?:never|no|false|only|yes|true)$/i.test(folders)) {
    throw new Refusal('queue', `Set submit_match_directories to yes, no or only, not ${quoted(folders)}.`);
  }
  const only = source.only ?? (/^only$/i.test(folders) ? 'dirs' : /^[nf]/i.test(folders) ? 'files' : 'any');
  const found = source.patterns.map((pattern) =>
    glob(pattern, reading.world, reading.lookup)?.filter(
      (path) => only === 'any' || /[\\/]$/.test(path) === (only === 'dirs'),
    ),
  );
  if (!found.every((paths) => paths !== undefined)) return undefined;
  const unmatched = source.patterns.find((_, index) => !found[index]!.length);
  if (unmatched !== undefined) {
    const message = `Nothing matches ${quoted(unmatched)}, so it makes no jobs. Check the pattern and the folder.`;
    if (reading.isOn('SubmitFailEmptyMatches', 'submit_fail_empty_matches')) throw new Refusal('queue', message);
    reading.report.add('warning', 'queue-no-match', message, queue);
  }
  const keepsRepeats = reading.isOn('SubmitAllowDuplicateMatches', 'submit_allow_duplicate_matches');
  return keepsRepeats ? found.flat() : [...new Set(found.flat())];
}

/** The items before any slice, or undefined where they can't be known yet. */
export function itemsOf(source: QueueSource, queue: Queue, reading: Reading): string[] | undefined {
  switch (source.kind) {
    case 'none':
      return [''];
    case 'list':
      return source.items;
    case 'rows':
      return source.rows;
    case 'matching':
      return matchingItems(source, queue, reading);
    case 'file':
    case 'command': {
      if (source.kind === 'file' && source.path === '-') {
        throw new Refusal(
          'queue',
          'Perch cannot read items from standard input. Put them in a file, and name it here.',
        );
      }
      if (source.kind === 'file' && !source.path) return [];
      const text =
        source.kind === 'file' ? reading.fileText(source.path) : reading.commandOutput(source.command, queue);
      return text === undefined ? undefined : linesOf(text);
    }
  }
}
