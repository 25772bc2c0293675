// Arguments and environment variables that Windows reads differently from how they were meant.
import type { Fix } from '../../diagnostic.ts';
import { batchStart } from '../../forms/paste/edits.ts';
import { readArguments } from '../../forms/program/arguments.ts';
import { exposedToCmd, getsQuotes, isCarrier, isCmd, launchedBy, launchers } from '../../forms/program/launcher.ts';
import { readProgram } from '../../forms/program/program.ts';
import { formatEnvironment, isNewSyntax, parseArguments, parseEnvironment } from '../../submit/arguments.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { isBatchFile } from '../../submit/paths.ts';
import { lineOf, rewrite } from '../job/commands.ts';
import { nameOf, visitJobs } from '../job/places.ts';
import { sending, startFix } from '../job/starts.ts';
import { programHead, systemsOf } from '../job/systems.ts';
import type { Finding, Rule, Subject } from '../rule.ts';

function throughCmd(subject: Subject): Fix[] {
  const { sent, path, written } = subject.first!.files.executable!;
  if (readProgram(subject.doc) !== written || written.includes('$$(')) return [];
  const start = batchStart(sent ? nameOf(written) : written, readArguments(subject.doc) ?? []);
  return startFix(subject, 'Start it through cmd.exe', start, sent && path ? sending(subject, [path]) : {});
}

function faultIn(subject: Subject, job: ExpandedJob): Finding | undefined {
  const parsed = parseArguments(job.value('arguments') ?? '');
  if (!parsed.ok) return undefined;
  const executable = job.value('executable') ?? '';
  const isBatch = isBatchFile(executable);
  const launched = launchedBy(executable, parsed.args);
  const words = parsed.args.slice(launched ? launchers[launched.system].options.length + 1 : 0);
  const at = lineOf(job, 'arguments');
  const which = (place: number): string => `${job.index ? `In job ${job.index}, argument` : 'Argument'} ${place + 1}`;
  const empty = words.indexOf('');
  if (empty >= 0) {
    const message = `${which(empty)} is empty. On Windows it vanishes, and any after it move up; pass a word such as "none".`;
    return { at, message };
  }
  if (!isBatch && !isCmd(executable)) return undefined;

  const quoted = isBatch && parsed.syntax === 'new' ? words.findIndex(getsQuotes) : -1;
  if (quoted >= 0 && !programHead(subject)?.startsWith('#!')) {
    const message = `${which(quoted)}, ${words[quoted]}, needs quotes, and HTCondor can't start a batch file with those.`;
    return { at, message, fixes: throughCmd(subject) };
  }
  const exposed = exposedToCmd(words);
  const place =
    exposed >= 0 || !launched ? exposed : words.findIndex((word) => /%[A-Za-z_]\w*%/.test(word) && !isCarrier(word));
  if (place < 0) return undefined;
  const word = words[place]!;
  const advice = launched
    ? `Give the full path of ${launched.program}, which then needs no cmd.exe.`
    : 'Pass such text in a file.';
  const acts = exposed >= 0 ? 'acts on & | < > and ^' : 'fills in %NAME%';
  const message = `${which(place)}, ${word}, goes through cmd.exe, which ${acts} before the ${isBatch ? 'batch file' : 'program'} sees it. ${advice}`;
  return { at, message, severity: /^(?:\d?>|<|&&?$|\|\|?$)/.test(word) ? 'info' : 'warning' };
}

export const windowsArguments: Rule = {
  id: 'windows-arguments',
  severity: 'warning',
  step: 'program',
  description: 'An empty argument, `R&D` through a `.bat` or `cmd.exe`, or a space in an argument of a `.bat`',
  fix: 'Start the batch file through `cmd.exe`',
  check(subject) {
    if (!systemsOf(subject).windows) return [];
    const executable = subject.first?.files.executable?.written ?? '';
    let found: Finding | undefined;
    const look = (job: ExpandedJob): void => void (found ??= faultIn(subject, job));
    // cmd.exe could run a cell of any row as a command.
    if (isBatchFile(executable) || isCmd(executable)) visitJobs(subject, ['arguments'], look);
    else for (const { job } of subject.jobs) look(job);
    return found ? [found] : [];
  },
};

export const environmentSeparator: Rule = {
  id: 'environment-separator',
  severity: 'warning',
  step: 'program',
  description: '`A=1;B=2` unquoted from Windows, or `A=1|B=2` from Linux',
  fix: '`"A=1 B=2"`',
  replaces: ['bad-environment', 'joined-variables'],
  *check(subject) {
    const job = subject.first?.job;
    const value = job?.value('environment');
    if (!job || !value || isNewSyntax(value) || !/^\w/.test(value)) return;
    const isFromWindows = subject.world.submitter.opSys === 'WINDOWS';
    const [used, wanted, system] = isFromWindows ? [';', '|', 'Windows'] : ['|', ';', 'Linux'];
    const mistaken = new RegExp(`[${used}]\\s*[A-Za-z_]\\w*=`).test(value) && !value.includes(wanted);
    const splitsPath = !isFromWindows && /;[a-z]:[\\/]/i.test(value);
    if (!mistaken && !splitsPath) return;
    const message = mistaken
      ? `An access point on ${system} separates variables with ${wanted}, so this sets only the first. The quoted form means the same everywhere.`
      : 'An access point on Linux splits this list of folders at each ;. The quoted form keeps it whole.';
    const quote = (written: string): string => {
      const parsed = parseEnvironment(written.replace(/;\s*(?=[A-Za-z_]\w*=)/g, '|'), 'win32');
      return parsed.ok ? formatEnvironment(parsed.variables) : written;
    };
    yield {
      at: lineOf(job, 'environment'),
      message,
      fixes: rewrite(subject, job, 'environment', 'Use the quoted form', quote),
    };
  },
};
