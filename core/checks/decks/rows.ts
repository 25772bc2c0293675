// HTCondor completes a short or empty row from the one before, and a deck filled from that would look right.
import { rowInWords } from '../../submit/decks/decks.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { shortened } from '../../words.ts';
import type { Rule, Subject } from '../rule.ts';

function faultOf(job: ExpandedJob): string | undefined {
  if (job.given === undefined) return undefined;
  if (!job.given)
    return `Row ${job.item + 1} of the list is empty, and HTCondor makes a job of it. Delete the empty rows.`;
  const [name, cell] = Object.entries(job.row).find(([, value], place) => value && place >= job.given!) ?? [];
  return (
    cell &&
    `${rowInWords(job)} has no value for ${name}, so it would get ${shortened(cell)} from an earlier row. Write its own, or $(NIL) for none.`
  );
}

export const incompleteRow: Rule<Pick<Subject, 'doc' | 'expansion' | 'decks'>> = {
  id: 'incomplete-row',
  severity: 'error',
  step: 'runs',
  description: 'An empty row in a file with decks, or a short one that would take values from the row before',
  replaces: ['queue-short-row', 'queue-blank-row'],
  *check({ doc, expansion, decks }) {
    const isSuspect = expansion.diagnostics.some(
      ({ rule }) => rule === 'queue-short-row' || rule === 'queue-blank-row',
    );
    for (let index = 0; isSuspect && decks.templates.length && index < expansion.known; index++) {
      const job = expansion.job(index);
      const message = faultOf(job);
      if (!message) continue;
      // An empty row's folder has no name, so its inputs are missed too.
      const covers = job.given ? [] : doc.statements.flatMap(({ kind, range }) => (kind === 'queue' ? [] : range));
      return yield { at: job.queue, message, covers };
    }
  },
};
