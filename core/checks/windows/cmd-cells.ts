// A sweep's cell is text, but cmd.exe takes R&D for two commands, and fills in %NAME%.
import type { Fix } from '../../diagnostic.ts';
import { batchStart } from '../../forms/paste/edits.ts';
import {
  argumentsValue,
  environmentValue,
  readArguments,
  readEnvironment,
  type Argument,
} from '../../forms/program/arguments.ts';
import {
  actsInCmd,
  carriedBy,
  carrierOf,
  exposedToCmd,
  getsQuotes,
  isCarrier,
  isCmd,
  launchedBy,
  readLaunched,
} from '../../forms/program/launcher.ts';
import { readProgram, type Values } from '../../forms/program/program.ts';
import { shortCell } from '../../forms/sweep/cells.ts';
import { usesColumns } from '../../forms/sweep/items.ts';
import { parseArguments, parseEnvironment } from '../../submit/arguments.ts';
import { setCommands } from '../../submit/edit.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { isBatchFile } from '../../submit/paths.ts';
import { lineOf } from '../job/commands.ts';
import { nameOf, visitJobs } from '../job/places.ts';
import { commandOf, isEditable, sending, startFix } from '../job/starts.ts';
import { systemsOf } from '../job/systems.ts';
import type { Finding, Rule, Subject } from '../rule.ts';

/** Text that would end the quotes that it is carried in, or keep them from ending, or that a lone quote leaves outside them. */
function breaksQuotes(text: string, job: ExpandedJob): boolean {
  return /"|\\$/.test(text) || (actsInCmd(text) && wordsOf(job).words.some((word) => word.split('"').length % 2 === 0));
}

function wordsOf(job: ExpandedJob): { words: string[]; isVerbatim: boolean } {
  const parsed = parseArguments(job.value('arguments') ?? '');
  return { words: parsed.ok ? parsed.args : [], isVerbatim: parsed.ok && parsed.syntax === 'old' };
}

/** The columns whose cell cmd.exe would change or act on in this job. */
function exposedColumns(job: ExpandedJob): string[] {
  const suspects = Object.entries(job.row).filter(([, cell]) => actsInCmd(cell));
  if (suspects.length === 0) return [];
  const { words, isVerbatim } = wordsOf(job);
  // The lists of hand-written batch jobs may mean their carets and variables.
  const isLaunched = launchedBy(job.value('executable') ?? '', words) !== undefined;
  const place = exposedToCmd(words);
  const isQuotedByHand = isVerbatim && words.some((word) => word.includes('"'));
  const isExposed = (cell: string): boolean =>
    words.some((word, index) => {
      const isOwn = word.includes(cell) || cell.split(/\s/).includes(word);
      if (!isOwn || !actsInCmd(word)) return false;
      if (isLaunched && (/%.+%/.test(cell) || (cell.includes('^') && !getsQuotes(word)))) return true;
      return place >= 0 && !isQuotedByHand && (index === place || exposedToCmd([word]) === 0);
    });
  return suspects.filter(([, cell]) => isExposed(cell)).map(([column]) => column);
}

/** What the job's carriers hold that they can't carry. */
function brokenLoad(subject: Subject, job: ExpandedJob): string | undefined {
  if (!job.value('arguments')?.includes('%')) return undefined;
  const parsed = parseEnvironment(job.value('environment') ?? '', subject.world.platform);
  const loads = wordsOf(job).words.flatMap((word) => carriedBy(word, parsed.ok ? parsed.variables : []) ?? []);
  return loads.find((load) => breaksQuotes(load, job));
}

/** Hands the arguments that use these columns to cmd.exe in variables, which it fills in once, with their quotes. */
function carryingFix(subject: Subject, columns: readonly string[]): Fix[] {
  const { doc, world, first } = subject;
  const [rows, variables] = [readArguments(doc), readEnvironment(doc, world.platform)];
  if (!rows || !variables || !isEditable(subject)) return [];
  const carried = rows.filter(({ text }) => usesColumns(text, columns));
  // Outside quotes, a cell with spaces is meant as several arguments.
  const cannotCarry = (job: ExpandedJob, { text, written }: Argument): boolean =>
    breaksQuotes(job.expand(text), job) || (!/['%]/.test(written ?? '') && /\s/.test(job.expand(text)));
  let isFit = carried.length > 0;
  visitJobs(subject, ['arguments'], (job) => void (isFit &&= !carried.some((row) => cannotCarry(job, row))));
  if (!isFit) return [];

  const kept = variables.filter(
    ({ name }) => !isCarrier(`%${name}%`) || rows.some(({ written }) => written === `%${name}%`),
  );
  const args = rows.map((row) => {
    if (!carried.includes(row) || isCarrier(row.written ?? '')) return row;
    const carrier = carrierOf(row.text, kept);
    kept.push(carrier);
    return { text: row.text, written: `%${carrier.name}%` };
  });
  const label = 'Pass the cells as text';
  const environment: Values = { environment: environmentValue(kept, doc) };
  const { sent, path, written } = first!.files.executable!;
  if (!isBatchFile(written))
    return [
      { label, edits: setCommands(doc, { arguments: argumentsValue(doc, args, readLaunched(doc)), ...environment }) },
    ];
  const inputs = sent && path ? sending(subject, [path]) : {};
  if (!inputs || readProgram(doc) !== written || written.includes('$$(')) return [];
  return startFix(subject, label, batchStart(sent ? nameOf(written) : written, args), { ...inputs, ...environment });
}

/** For a job that no longer goes through cmd.exe. */
function strayCarrier(subject: Subject): Finding[] {
  const { doc, first } = subject;
  const rows = readArguments(doc) ?? [];
  const stray = rows.filter(({ text, written = '' }) => isCarrier(written) && text !== written);
  if (!first || !stray[0]) return [];
  const args = rows.map((row) => (stray.includes(row) ? { text: row.text } : row));
  const edits = setCommands(doc, { arguments: argumentsValue(doc, args, readLaunched(doc)) });
  const message = `Only cmd.exe fills in ${stray[0].written}, so the program would get that in place of ${stray[0].text}.`;
  return [{ at: lineOf(first.job, 'arguments'), message, fixes: [{ label: `Pass ${stray[0].text} itself`, edits }] }];
}

export const cellThroughCmd: Rule = {
  id: 'cell-through-cmd',
  severity: 'error',
  step: 'runs',
  description: 'A sweep’s cell such as `R&D`, which `cmd.exe` would act on',
  fix: 'Pass the cells as text',
  replaces: ['windows-arguments'],
  check(subject) {
    const executable = subject.first?.files.executable?.written ?? '';
    if (!isCmd(executable) && !isBatchFile(executable)) return strayCarrier(subject);
    if (!systemsOf(subject).windows) return [];
    const columns = new Set<string>();
    let found: { job: ExpandedJob; cell: string; isCarried: boolean } | undefined;
    visitJobs(subject, ['arguments', 'environment'], (job) => {
      const exposed = exposedColumns(job);
      for (const column of exposed) columns.add(column);
      const cell = found ? undefined : exposed[0] ? job.row[exposed[0]] : brokenLoad(subject, job);
      if (cell) found = { job, cell, isCarried: exposed.length === 0 };
    });
    if (!found) return [];
    const { job, cell, isCarried } = found;
    const fixes = isCarried ? [] : carryingFix(subject, [...columns]);
    const { launcher, program } = commandOf(subject.first!);
    const advice = launcher
      ? ` Give the full path of ${program}, which needs no cmd.exe.`
      : ' Pass such text in a file.';
    const message = `cmd.exe would change “${shortCell(cell)}” before job ${job.index} gets it.${fixes.length > 0 ? '' : advice}`;
    return [{ at: lineOf(job, 'arguments'), message, fixes }];
  },
};
