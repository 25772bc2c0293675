import type { Diagnostic } from '../../diagnostic.ts';
import type { Command, Queue, SubmitDocument } from '../document.ts';
import { setQueue } from '../edit.ts';
import { lastAtMost } from '../macros/table.ts';
import { parseQueueHeader } from '../queue-header.ts';
import { readsAs25, type Need, type World } from '../world.ts';
import { BatchJob } from './batch.ts';
import { FileReader } from './file-reader.ts';
import { Reading } from './reading.ts';

/** A job's `$(Process)` and its `$(ItemIndex)`. */
export type JobNumbers = [process: number, item: number];

export interface ExpandedJob {
  /** From 0, over the whole file. */
  readonly index: number;
  /** Its ProcId, which starts again where the executable changes. */
  readonly process: number;
  /** Its `$(ItemIndex)`. */
  readonly item: number;
  readonly queue: Queue;
  /** The queue statement's variables, as written, with their expanded values. */
  readonly row: Record<string, string>;
  /** How many values a short or empty row has of its own. HTCondor may take the others from the row before. */
  readonly given?: number;
  /** Every macro and command in force, as written, with `+A` as `MY.A`. */
  names(): string[];
  /** Expanded, by any case or alias. Undefined where the file does not set it. */
  value(name: string): string | undefined;
  /** Whether the value can differ between the jobs of this job's queue statement. */
  varies(name: string): boolean;
  /** Where it is set. For an included file or a queue variable, a stand-in at that line. */
  source(name: string): Command | undefined;
  expand(text: string): string;
}

export interface Expansion {
  /** Null where it can't be known: a fact is lacking, a command has not been run, or a queue statement is wrong. */
  count: number | null;
  /** How many jobs, from the first, `job` can give. */
  known: number;
  /** Given `numbers`, the job has those in place of its own. */
  job(index: number, numbers?: JobNumbers): ExpandedJob;
  /** Whether the value can differ between any two jobs. */
  varies(name: string): boolean;
  /** These and `needs` grow as jobs are read. */
  diagnostics: Diagnostic[];
  needs: Need[];
  runsCommands: { command: string; line: number }[];
  /** The items that came from a file, a folder or a command, in the form of `World.lists`. */
  lists: Map<string, string[]>;
}

function supplyQueue(doc: SubmitDocument, reader: FileReader, reading: Reading): void {
  const last = doc.statements.at(-1) ?? { line: 1, range: { from: 0, to: 0 } };
  const place = { line: last.line, range: last.range };
  const is25 = readsAs25(reading.world);
  const swallowed = doc.statements.find(
    (statement) =>
      statement.kind === 'command' &&
      /\\\s*\n\s*queue\b/i.test(doc.text.slice(statement.range.from, statement.range.to)),
  );
  const message = swallowed
    ? 'The \\ at the end of this line joins the queue statement to it. Remove the \\, or write \\$(NIL) to keep it.'
    : `There is no queue statement, so ${is25 ? 'older versions of HTCondor refuse the file' : 'no job is made'}. End the file with "queue".`;
  const canAdd = !swallowed && !doc.statements.some((statement) => statement.kind === 'queue');
  const fix = canAdd ? { label: 'Add "queue"', edits: setQueue(doc, '') } : undefined;
  reading.report.add(is25 ? 'warning' : 'error', 'no-queue', message, swallowed ?? place, fix);
  if (is25) reader.queue({ ...parseQueueHeader('', true), ...place, kind: 'queue', text: '', lines: [] });
}

/** The jobs that condor_submit would make of a file. `cluster` is the text that `$(Cluster)` gives. */
export function expandSubmit(
  doc: SubmitDocument,
  world: World,
  { cluster = '1' }: { cluster?: string } = {},
): Expansion {
  const reading = new Reading(world);
  const reader = new FileReader(reading, cluster);
  reader.read(doc.statements);
  if (!reader.queueStatements) supplyQueue(doc, reader, reading);

  const { batches, jobs } = reader;
  function job(index: number, numbers?: JobNumbers): BatchJob {
    if (!(index >= 0 && index < jobs)) throw new RangeError(`There is no job ${index} among ${jobs}.`);
    return new BatchJob(batches[lastAtMost(batches, index, (batch) => batch.numbering.firstIndex)]!, index, numbers);
  }
  return {
    count: reader.hasGap || reading.isUnsure ? null : jobs,
    known: jobs,
    job,
    varies: (name) =>
      batches.some(({ numbering, size }) => {
        const first = job(numbering.firstIndex);
        return (size > 1 && first.varies(name)) || first.value(name) !== job(0).value(name);
      }),
    diagnostics: reading.report.diagnostics,
    needs: reading.lookup.needs,
    runsCommands: reading.runsCommands,
    lists: reading.lists,
  };
}

/** The job, with some of its questions answered otherwise. */
export function jobWith(job: ExpandedJob, answers: Partial<ExpandedJob>): ExpandedJob {
  const { index, process, item, queue, row } = job;
  return {
    index,
    process,
    item,
    queue,
    row,
    names: () => job.names(),
    value: (name) => job.value(name),
    varies: (name) => job.varies(name),
    source: (name) => job.source(name),
    expand: (text) => job.expand(text),
    ...answers,
  };
}
