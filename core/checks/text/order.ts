import type { Fix } from '../../diagnostic.ts';
import { macroReferences } from '../../macro-syntax.ts';
import { commandTable } from '../../submit/command-table.ts';
import { macroName, spellingsOf } from '../../submit/commands.ts';
import type { Command } from '../../submit/document.ts';
import { lineStart, wholeLines } from '../../submit/edit.ts';
import type { Rule, Subject } from '../rule.ts';
import { commandsOf, matchesIn, queuesOf, removing, replacing, written } from './support.ts';

const isSetting = ({ key }: Command): boolean => commandTable.has(key) || key.startsWith('my.');

export const setTwice: Rule = {
  id: 'set-twice',
  severity: 'warning',
  step: 'text',
  description: 'A command that is set twice: two `requirements` lines, `args` beside `arguments`',
  fix: 'Combine them, or remove the first',
  *check({ doc }) {
    const earlier = new Map<string, Command>();
    for (const later of doc.statements) {
      if (later.kind === 'comment' || later.kind === 'invalid') continue;
      // A queue statement has used the values, and a condition or an include may.
      if (later.kind !== 'command') {
        earlier.clear();
        continue;
      }
      const reads = macroReferences(later.value).map(({ body }) => body.split(/[:,]/)[0]!.toLowerCase());
      const name = later.name.toLowerCase().replace(/^\+/, 'my.');
      const at = reads.includes(name) ? undefined : earlier.get(name);
      earlier.set(name, later);
      if (!at || at.value === later.value) continue;
      const fixes = [removing('Remove this line', doc, at)];
      const joined = at.key === 'requirements' ? `(${at.value}) && (${later.value})` : `${at.value}, ${later.value}`;
      if (/^requirements$|^transfer_\w+_files$/.test(at.key) && at.value && later.value) {
        fixes.unshift({
          label: 'Combine the two',
          edits: [...fixes[0]!.edits, { ...later.valueRange, insert: joined }],
        });
      }
      const message = `${at.name} is set again on line ${later.line}, so this value is never used.`;
      yield { at, message, fixes, severity: isSetting(at) ? 'warning' : 'info' };
    }
    if (queuesOf(doc).length > 1 || doc.statements.some(({ kind }) => kind === 'if')) return;
    const byName = new Map(commandsOf(doc).map((each) => [macroName(each.name), each]));
    for (const [name, at] of byName) {
      if (!commandTable.has(at.key) || doc.text.toLowerCase().includes(`(${name}`)) continue;
      const attribute = at.key.startsWith('request_') ? [`my.${at.key.replace('_', '')}`] : [];
      const winner = [...attribute, ...spellingsOf(at.key)].map((each) => byName.get(each)).find(Boolean);
      if (!winner || winner === at || winner.value === at.value) continue;
      const message = `${winner.name} on line ${winner.line} sets the same thing and wins, so this value is never used.`;
      yield { at, message, fixes: [removing('Remove this line', doc, at)] };
    }
  },
};

export const afterLastQueue: Rule = {
  id: 'after-last-queue',
  severity: 'warning',
  step: 'text',
  description: 'A command that no job gets',
  fix: 'Move it above',
  replaces: ['after-queue'],
  *check({ doc }) {
    const queue = queuesOf(doc).at(-1);
    if (!queue) return;
    const from = lineStart(doc.text, queue.range.from);
    for (const at of commandsOf(doc).filter(({ line }) => line > queue.line)) {
      const above = { from, to: from, insert: written(doc, at.range) + doc.eol };
      yield {
        at,
        message: `This comes after the last queue statement, so no job gets it. Move it above line ${queue.line}.`,
        fixes: [{ label: 'Move it above queue', edits: [above, { ...wholeLines(doc.text, at.range), insert: '' }] }],
      };
    }
  },
};

/** Where nothing but the program changes, one list makes the same jobs. */
function asOneList({ doc }: Subject, programs: Command[]): Fix[] | undefined {
  const queues = queuesOf(doc);
  const rest = doc.statements.filter(({ line, kind }) => line >= queues[0]!.line && kind !== 'comment');
  const alternates = rest.every((each, index) =>
    index % 2 ? each === programs[(index + 1) / 2] : each.kind === 'queue',
  );
  const isPlain =
    queues.every(({ text }) => /^1?$/.test(text)) && programs.every(({ value }) => !/[\s,()]/.test(value));
  if (!alternates || !isPlain || programs.length !== queues.length || /\$\(program\)/i.test(doc.text)) return undefined;
  const list = `queue program in (${programs.map(({ value }) => value).join(', ')})`;
  const edits = [
    { ...programs[0]!.valueRange, insert: '$(program)' },
    { from: queues[0]!.range.from, to: queues.at(-1)!.range.to, insert: list },
  ];
  return [{ label: 'Use one queue statement', edits }];
}

export const programPerQueue: Rule = {
  id: 'program-per-queue',
  severity: 'warning',
  step: 'runs',
  description: 'A new `executable` before each `queue`',
  fix: 'One list',
  *check(subject) {
    const { doc, jobs } = subject;
    const at = jobs.find(({ job }) => job.index > 0 && job.process === 0)?.job.source('executable');
    if (!at) return;
    yield {
      at,
      message:
        'Each new executable starts another cluster, to be watched and removed by itself, and HTCondor is dropping files with several queue statements. One queue statement with a list keeps the jobs together.',
      fixes: asOneList(subject, commandsOf(doc, 'executable')),
    };
  },
};

const inheritable = Object.entries({
  arguments: ['Args', 'Arguments'],
  environment: ['Environment'],
  input: ['In'],
  output: ['Out'],
  error: ['Err'],
  transfer_input_files: ['TransferInput'],
  transfer_output_files: ['TransferOutput'],
  transfer_output_remaps: ['TransferOutputRemaps'],
  request_memory: ['RequestMemory'],
  request_disk: ['RequestDisk'],
  request_cpus: ['RequestCpus'],
  request_gpus: ['RequestGPUs'],
});

export const inheritedValue: Rule = {
  id: 'inherited-value',
  severity: 'warning',
  step: 'runs',
  description: 'A later job’s empty `arguments`, which become the first job’s',
  fix: 'Quote the value',
  *check({ jobs, first, expansion }) {
    if (!first || jobs.length < 2) return;
    for (const [key, attributes] of inheritable) {
      const value = first.job.value(key);
      if (!value || !expansion.varies(key)) continue;
      const attribute = attributes.find((name) => first.jobAd.ad.has(name))!;
      const heir = jobs.find(
        ({ job, jobAd }) =>
          job.process === job.index &&
          job.value(key) === '' &&
          jobAd.ad.text(attribute) === first.jobAd.ad.text(attribute),
      );
      const at = heir?.job.source(key);
      if (!attribute || !heir || !at) continue;
      const canQuote =
        key === 'arguments' && at.key === key && !/["']/.test(at.value + value) && !(at.name in heir.job.row);
      yield {
        at,
        message: `${key} is empty for job ${heir.job.index}, so HTCondor gives it the first job's: ${value}. Give every job a value.`,
        fixes: canQuote ? [replacing('Keep it empty', at.valueRange, `"${at.value}"`)] : undefined,
      };
    }
  },
};

export const rowSplitting: Rule = {
  id: 'row-splitting',
  severity: 'warning',
  step: 'runs',
  description: 'Rows that split wrongly, such as `"x y",2` or `1 , 2`, or that end in `\\`',
  fix: 'Remove the spaces; `\\$(NIL)`',
  *check({ doc, jobs }) {
    for (const at of queuesOf(doc)) {
      if (at.table !== undefined) continue;
      const rows = jobs.filter(({ job }) => job.queue === at).map(({ job }) => Object.values(job.row));
      const isCut = (value: string): boolean => /^"[^"]*$/.test(value);
      const cut = rows.flatMap((row) => (at.source.kind === 'list' ? row : row.slice(0, -1))).find(isCut);
      if (cut) {
        const message = `Quotes do not hold a value together in a list, so ${cut} is cut at its space or comma. Put that column last, without quotes, or enter the rows in the table of runs.`;
        yield { at, message };
      }
      if (rows.some((row) => row[0]?.startsWith('\uFEFF'))) {
        const message =
          'The list starts with a byte order mark, which joins its first value. Save it as plain CSV, not "CSV UTF-8".';
        yield { at, message };
      }
      if (at.source.kind !== 'rows' && at.source.kind !== 'file') continue;
      const spaced = [...matchesIn(doc, at.sourceRange, /(?<=[^\s,])[ \t]+(?=,)/g)];
      const isShifted = rows.some((row) => row.includes('') && (spaced.length > 0 || /(?:^|\s),/.test(row.at(-1)!)));
      if (at.variables.length > 1 && (isShifted || rows.some((row) => row.length > 1 && row.at(-1)!.startsWith(',')))) {
        const edits = spaced.map(([, range]) => ({ ...range, insert: '' }));
        yield {
          at,
          message:
            'A space before a comma counts as a separator of its own, so values land in the wrong columns. Remove the spaces before the commas.',
          fixes: edits.length ? [{ label: 'Remove the spaces', edits }] : undefined,
        };
      }
      for (const [, range] of matchesIn(doc, at.sourceRange, /(?<=[^\s,])\\(?=[ \t\r]*\n)/g)) {
        const message = 'A row that ends in \\ is joined to the next one. Write \\$(NIL) to keep them apart.';
        yield { at, range, message, fixes: [replacing('Keep the \\ as text', range, '\\$(NIL)')] };
      }
    }
  },
};
