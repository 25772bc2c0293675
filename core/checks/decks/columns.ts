// Whether the table's columns and the decks' macros fit each other.
import { slipsBetween } from '../../pool/why-not/near-miss.ts';
import { oncePer } from '../../remember.ts';
import { commandTable } from '../../submit/command-table.ts';
import { commandKey } from '../../submit/commands.ts';
import { fillComments, findMacros, readFills, writeFills } from '../../submit/decks/fills.ts';
import type { Template } from '../../submit/decks/template.ts';
import type { Statement } from '../../submit/document.ts';
import { setCommand } from '../../submit/edit.ts';
import { splitList, unquoted } from '../../submit/job-ad/values.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { basename, isInside, relative } from '../../submit/paths.ts';
import { ownColumns, twinsAmong } from '../../submit/twins.ts';
import { listInWords } from '../../words.ts';
import type { Finding, Rule, Subject } from '../rule.ts';

type Filling = Pick<Subject, 'doc' | 'expansion' | 'decks'>;

/** Later queue statements, and templates that only later rows name, are left out. */
const JOBS_READ = 200;

interface Statements {
  /** The first job of each queue statement. */
  firsts: ExpandedJob[];
  templates: { written: string; template: Template; job: ExpandedJob; at: Statement }[];
  /** No template is missing or waits to be read. */
  isWhole: boolean;
}

export const readStatements = oncePer(({ doc, expansion, decks }: Filling): Statements => {
  const jobs = Array.from({ length: Math.min(expansion.known, JOBS_READ) }, (_, index) => expansion.job(index));
  const comments = fillComments(doc);
  const templates = new Map<Template, Statements['templates'][number]>();
  let isWhole = decks.templates.length === readFills(doc).length;
  for (const job of decks.templates.length ? jobs : []) {
    for (const copy of decks.layoutOf(job, false).copies) {
      const template = decks.template(job, copy);
      const at = comments.find(({ text }) => text.includes(copy.written)) ?? comments[0]!;
      if (!template || template.scan.fault) isWhole = false;
      else if (!templates.has(template)) templates.set(template, { written: copy.written, template, job, at });
    }
  }
  const firsts = jobs.filter((job, index) => job.queue !== jobs[index - 1]?.queue);
  return { firsts, templates: [...templates.values()], isWhole };
});

/** In lower case, the names that decks and Perch's own comments read. */
export const namesReadOutside = oncePer((subject: Filling): Set<string> => {
  const comments = subject.doc.statements.flatMap((each) =>
    each.kind === 'comment' && /^\s*perch-/i.test(each.text) ? findMacros(each.text) : [],
  );
  const inDecks = readStatements(subject).templates.flatMap(({ template }) => template.macros);
  return new Set([...comments, ...inDecks].map(({ name }) => name.toLowerCase()));
});

function unusedColumns(subject: Filling, job: ExpandedJob): string[] {
  const variables = Object.keys(job.row);
  const texts = [
    ...job.names().map((name) => job.source(name)?.value ?? ''),
    ...subject.doc.statements.map((each) => (each.kind === 'command' ? each.value : '')),
  ].join('\n');
  // A name that is put together, as in $(load_$(n)), may be any that starts so.
  const starts = Array.from(texts.matchAll(/\$\w*\(([\w.]*)\$\(/g), ([, start]) => start!.toLowerCase());
  const inside = Array.from(
    texts.matchAll(/\$\w*\(([^()$]*)/g),
    ([, body]) => body!.toLowerCase().match(/[\w.]+/g) ?? [],
  );
  const used = new Set([...inside.flat(), ...namesReadOutside(subject)]);
  for (const [twin, column] of twinsAmong(variables)) if (used.has(twin.toLowerCase())) used.add(column.toLowerCase());
  return ownColumns(variables).filter((column) => {
    const name = column.toLowerCase();
    const isCommand = commandTable.has(commandKey(name)) || /^(?:my\.|\+|request_)/.test(name);
    return !isCommand && !used.has(name) && !starts.some((start) => name.startsWith(start));
  });
}

/** In a script, `$(word)` runs a program. */
const programs =
  /^(?:arch|basename|cat|date|dirname|env|getconf|groups|hostname|id|locale|logname|ls|mktemp|nproc|pwd|seq|time|tty|umask|uname|uptime|whoami)$/;
const isScript = (written: string, { scan }: Template): boolean =>
  /(?:\.(?:(?:ba|z|k|c)?sh|ps1|mk|slurm|pbs)|makefile|allrun)$/i.test(written) || scan.isScript;

function meantAmong(typed: string, columns: readonly string[]): string | undefined {
  const squashed = (name: string): string => name.toLowerCase().replaceAll('_', '');
  return columns.find((column) => {
    const longer = Math.max(typed.length, column.length);
    return slipsBetween(squashed(typed), squashed(column)).slips <= (longer < 3 ? 0 : longer < 7 ? 1 : 2);
  });
}

const slipsIn = oncePer((subject: Filling) =>
  readStatements(subject).templates.flatMap(({ written, template, job, at }) => {
    const unused = unusedColumns(subject, job);
    const columns = ownColumns(Object.keys(job.row));
    return template.macros.flatMap((macro) => {
      const { kind, call, name } = macro;
      const mayRun = !call && isScript(written, template);
      if (kind || (mayRun && programs.test(name))) return [];
      const lone = meantAmong(name, unused);
      const meant = lone ?? (mayRun ? undefined : meantAmong(name, columns));
      return meant || !mayRun ? { macro, written, at, meant, isLone: lone !== undefined } : [];
    });
  }),
);

export const misspeltColumn: Rule<Filling> = {
  id: 'misspelt-column',
  severity: 'error',
  step: 'runs',
  description:
    'A macro in a deck that names no column: `$(laod)`. A warning where `load` is used elsewhere, and info where no column is close',
  *check(subject) {
    const { slips = [], strangers = [] } = Object.groupBy(slipsIn(subject), ({ meant, macro }) =>
      meant || macro.call ? 'slips' : 'strangers',
    );
    for (const { macro, written, at, meant, isLone } of slips) {
      const fault = `${macro.text} on line ${macro.line.toLocaleString('en')} of ${written} names no column, so it is not filled`;
      const message = !meant
        ? `${fault}. Add the column ${macro.name}, or correct the deck.`
        : `${fault}${isLone ? `, and nothing uses the column ${meant}` : ''}. Did you mean ${meant}?`;
      yield { at, message, severity: isLone ? 'error' : 'warning' };
    }
    for (const [written, own] of Map.groupBy(strangers, (each) => each.written)) {
      const { macro, at } = own[0]!;
      const others =
        own.length > 1 ? ` So ${own.length > 2 ? `do ${own.length - 1} others` : `does ${own[1]!.macro.text}`}.` : '';
      const message = `${macro.text} on line ${macro.line.toLocaleString('en')} of ${written} names no column, and stays as it is.${others}`;
      yield { at, message, severity: 'info' };
    }
  },
};

export const unusedColumn: Rule = {
  id: 'unused-column',
  severity: 'warning',
  step: 'runs',
  description: 'A column that no command, deck or folder uses',
  *check(subject, earlier) {
    const { firsts, isWhole } = readStatements(subject);
    if (!isWhole || earlier.some(({ rule }) => rule === 'unfilled-file')) return;
    const misspelt = slipsIn(subject).flatMap(({ meant, isLone }) => (isLone ? meant! : []));
    for (const job of firsts) {
      // The forms' own column only names the cases.
      const unused = unusedColumns(subject, job).filter((name) => !/^case\d*$/i.test(name) && !misspelt.includes(name));
      if (!unused.length) continue;
      const [named, them] = unused.length > 1 ? ['columns', 'them'] : ['column', 'it'];
      const message = `Nothing uses the ${named} ${listInWords(unused)}, so no job depends on ${them}. Tie a number of a deck to ${unused[0]}, or put $(${unused[0]}) in the arguments.`;
      yield { at: job.queue, range: job.queue.variables.length ? job.queue.variablesRange : undefined, message };
    }
  },
};

export const nothingToFill: Rule = {
  id: 'nothing-to-fill',
  severity: 'warning',
  step: 'files',
  description: 'A template with no macro that is filled',
  *check(subject, earlier) {
    for (const { written, template, job, at } of readStatements(subject).templates) {
      const isExplained = earlier.some((each) => each.rule === 'misspelt-column' && each.severity === 'error');
      if (isExplained || template.macros.some(({ kind }) => kind)) continue;
      const example = ownColumns(Object.keys(job.row)).at(-1) ?? 'Process';
      yield {
        at,
        message: `${written} has nothing to fill, so every job gets the same file. Put a macro such as $(${example}) in it.`,
      };
    }
  },
};

/** Reading every mesh through would hold up the other checks. */
const LARGEST_SEARCHED = 64 * 2 ** 20;
const MOST_SEARCHED = 20;

export const unfilledFile: Rule = {
  id: 'unfilled-file',
  severity: 'warning',
  step: 'files',
  description: 'An input that has `$(column)` in it, and is sent without being filled',
  fix: 'Fill it for each job',
  *check({ doc, world, first, disk, decks }): Iterable<Finding> {
    const columns = Object.keys(first?.job.row ?? {}).map((name) => name.toLowerCase());
    if (!first || !world.fileChecks || !columns.length) return;
    const { job, files } = first;
    const { platform } = world;
    const templates = decks.templates.length ? decks.layoutOf(job).copies.map(({ template }) => template) : [];
    const sent = [...[files.executable, files.stdin].filter((file) => file?.sent), ...files.inputs];
    const found = sent.slice(0, MOST_SEARCHED).flatMap((file) => {
      const stat = file!.path && !file!.path.includes('$$(') ? disk.stat(file!.path) : undefined;
      const all = stat?.kind === 'folder' ? (disk.listing(stat.path) ?? []) : stat ? [stat] : [];
      return all.map((each) => ({ ...each, file: file!, isNamed: each === stat }));
    });
    const searched = found.filter(({ kind, bytes, path, fault }) => {
      const isOwn = world.coming?.at(path) || templates.includes(path) || /\.(?:sub|submit|condor|dag)$/i.test(path);
      return kind === 'file' && !fault && bytes <= LARGEST_SEARCHED && !isOwn;
    });
    for (const { path, file, isNamed } of searched.slice(0, MOST_SEARCHED)) {
      const scan = disk.deck(path);
      const macro = scan?.macros.find(({ text }) => {
        const { name, call } = findMacros(text)[0]!;
        return columns.includes(name.toLowerCase()) && (call || !programs.test(name));
      });
      if (!macro || basename(path, platform) === world.fileName) continue;
      const name = relative(world.folder, path, platform).replaceAll('\\', '/');
      const edits = writeFills(doc, [...readFills(doc), name]);
      const list = job.source('transfer_input_files');
      const canFill = isNamed && files.initialDir && !isInside(files.folder, path, platform) && !name.includes(',');
      if (canFill && file.command === 'input') edits.push(...setCommand(doc, 'input', basename(path, platform)));
      else if (canFill && list && file.command === list.key) {
        const entries = splitList(unquoted(list.value), /,/);
        const own = entries.map((each) => (job.expand(each) === file.written ? basename(path, platform) : each));
        edits.push(...setCommand(doc, list.key, own.join(', ')));
      }
      yield {
        at: job.source(file.command) ?? job.queue,
        message: `${name} has ${macro.text} on line ${macro.line.toLocaleString('en')}, but is sent as it is. To fill it for each job, add "# perch-fill: ${name}".`,
        fixes: canFill ? [{ label: 'Fill it for each job', edits }] : [],
      };
    }
  },
};
