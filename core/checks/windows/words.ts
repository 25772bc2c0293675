// Arguments and environment variables that Windows reads differently from how they were meant.
import { isNewSyntax } from '../../submit/arguments.ts';
import { formatEnvironment, parseEnvironment } from '../../submit/environment.ts';
import { isBatchFile } from '../../submit/paths.ts';
import { lineOf, rewrite } from '../files/commands.ts';
import type { Rule } from '../rule.ts';
import { systemsOf } from './systems.ts';

export const windowsArguments: Rule = {
  name: 'windows-arguments',
  severity: 'warning',
  *check(subject) {
    if (!systemsOf(subject).windows) return;
    for (const { job, jobAd, files } of subject.jobs) {
      const at = lineOf(job, 'arguments');
      const which = job.index ? `In job ${job.index}, argument` : 'Argument';
      const empty = jobAd.arguments.indexOf('');
      if (empty >= 0) {
        const message = `${which} ${empty + 1} is empty. On Windows it vanishes, and any after it move up; pass a word such as "none".`;
        return yield { at, message };
      }
      if (!isBatchFile(files.executable?.written)) continue;
      // HTCondor quotes only a word with a space or a quote in it.
      const place = jobAd.arguments.findIndex(
        (word) => /[&|<>^]/.test(word.replace(/\^./g, '')) && !/[\s"]|\$\$\(/.test(word),
      );
      if (place < 0) continue;
      const word = jobAd.arguments[place]!;
      const message = `${which} ${place + 1}, ${word}, goes through cmd.exe, which acts on & | < > and ^ before the batch file sees it. Pass such text in a file.`;
      return yield { at, message, severity: /^(?:\d?>|<|&&?$|\|\|?$)/.test(word) ? 'info' : 'warning' };
    }
  },
};

export const environmentSeparator: Rule = {
  name: 'environment-separator',
  severity: 'warning',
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
