import { remembered } from '../../remember.ts';
import { commandTable } from '../../submit/command-table.ts';
import { commandKey } from '../../submit/commands.ts';
import { rowInWords } from '../../submit/decks/decks.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { plural, someInWords } from '../../words.ts';
import { Fingerprints } from './fingerprints.ts';
import { awaitsDisk, MOST_JOBS } from '../job/places.ts';
import type { Rule, Subject } from '../rule.ts';
import { readStatements } from '../decks/columns.ts';

/** They say where results go and what a job is called, and not what it works out. */
const naming =
  /^(?:initialdir|output|error|log|transfer_output_(?:files|remaps)|output_destination|batch_name|description)$/;

/** What tells a job from the others of its queue statement. Undefined where each has files of its own to read. */
function signerFor({ decks }: Subject, first: ExpandedJob): ((job: ExpandedJob) => string) | undefined {
  const varying = first.names().filter((name) => {
    const key = commandKey(name);
    return (commandTable.has(key) || /^(?:my\.|request_)/.test(key)) && !naming.test(key) && first.varies(name);
  });
  if (first.varies('initialdir')) {
    const { readsFolder, readsOnlyCopies, isInPlace } = decks.layoutOf(first);
    if (decks.templates.length ? !readsOnlyCopies : readsFolder || isInPlace) return undefined;
  }
  // A filled script's path has the case's folder in it.
  const telling = varying.filter(
    (name) => !(decks.templates.length && commandKey(name) === 'executable' && decks.layoutOf(first).runsCopy),
  );
  return (job) => {
    let signature = '';
    for (const name of telling) signature += `${job.value(name)}\n`;
    for (const { digest, values } of decks.filled[job.index] ?? [])
      signature += `${digest.slice(0, 12)}\n${values.join('\n')}\n`;
    return signature;
  };
}

export const identicalCases: Rule = {
  id: 'identical-cases',
  severity: 'warning',
  step: 'runs',
  description: 'Rows whose jobs differ in nothing, or only in their folder or the names of their results',
  *check(subject, earlier) {
    const { expansion, jobs, decks } = subject;
    const explaining = ['misspelt-column', 'nothing-to-fill', 'unfilled-file', 'unused-column'];
    const isExplained = earlier.some(({ rule, severity }) => explaining.includes(rule) && severity !== 'info');
    if (!readStatements(subject).isWhole || (expansion.known > jobs.length && awaitsDisk(subject))) return;
    // A value that does not fit leaves its macro in place, and a misread list has rows that nobody wrote.
    if (decks.diagnostics.length || earlier.some(({ rule }) => rule === 'csv-rows')) return;
    const count = Math.min(expansion.known, MOST_JOBS);
    for (let index = 0; index < count;) {
      const first = expansion.job(index);
      const at = first.queue;
      const sign = Object.keys(first.row).length ? signerFor(subject, first) : undefined;
      if (!sign && at === expansion.job(count - 1).queue) return;
      const seen = new Fingerprints(at === jobs.at(-1)?.job.queue ? count - index : 0);
      const repeats = new Map<number, number[]>();
      let [item, distinct] = [-1, 0];
      for (let job = first; job.queue === at; job = expansion.job(index)) {
        // The repeats of a row are meant.
        if (sign && job.item !== item) {
          const same = seen.claim(sign(job), index);
          if (same === undefined) distinct++;
          else remembered(repeats, same, () => [same]).push(index);
        }
        item = job.item;
        if (++index === count) break;
      }
      const groups = [...repeats.values()];
      if (!groups[0] || (isExplained && distinct === 1)) continue;
      const named = groups[0].slice(0, 3).map((index) => rowInWords(expansion.job(index)).slice('Row '.length));
      const others = groups.length > 1 ? ` So would ${plural(groups.length - 1, 'more set')} of rows.` : '';
      const message = `Rows ${someInWords(named, { count: groups[0].length })} would run identical jobs.${others} Check their values, or remove the repeats.`;
      yield { at, range: at.variables.length ? at.variablesRange : undefined, message };
    }
  },
};
