// The clauses that condor_submit adds unseen, and the line that drops them all.
import { comparisonsOf } from '../../classad/comparison.ts';
import { joinParts } from '../../classad/expression-text.ts';
import { references } from '../../classad/references.ts';
import type { Fix } from '../../diagnostic.ts';
import { commandValue, findCommand, setCommands } from '../../submit/edit.ts';
import { partsOfJob } from '../../why-not/conditions.ts';
import { isMatched } from '../../why-not/explain-file.ts';
import type { CheckedJob, Rule, Subject } from '../rule.ts';
import { eachExpression } from './written.ts';

/** None where the requirements stand in an included file or a row. */
function adding({ doc, first }: Subject, label: string, clause: string): Fix[] {
  if (first!.job.source('requirements')?.line !== findCommand(doc, 'requirements')?.line) return [];
  const own = commandValue(doc, 'requirements') ?? '';
  const requirements = joinParts([/^\(?true\)?$/i.test(own) ? '' : own, clause], '&&');
  return [{ label, edits: setCommands(doc, { requirements }) }];
}

/** What in the file shows that the job is meant for Windows. */
function signOfWindows({ files: { executable }, jobAd }: CheckedJob): string | undefined {
  const { written = '', sent } = executable ?? {};
  if (/\.(bat|cmd)$/i.test(written) || (!sent && /^[a-z]:[\\/]/i.test(written))) return `${written} is for Windows`;
  const own = partsOfJob(jobAd).filter(({ origin }) => origin === 'user');
  const sign = own
    .flatMap(({ expr }) => comparisonsOf(expr))
    .find(({ attribute: { name }, operator, value }) => {
      if (value === undefined || operator.includes('!')) return false;
      return (
        /^(windows|dotnet|haswindows)/.test(name) ||
        (name === 'opsysver' && [501n, 502n, 601n, 602n, 603n].includes(value as bigint) && operator === '==')
      );
    });
  return sign && `The condition on ${sign.attribute.written} is for Windows`;
}

export const assumedSystem: Rule = {
  id: 'assumed-system',
  severity: 'warning',
  step: 'machines',
  description: 'A `.bat` file with no `OpSys`, sent through Linux. Info for `requirements = true`',
  fix: 'Name the system',
  *check(subject) {
    const { first, world } = subject;
    if (!first || !isMatched(first.jobAd.ad)) return;
    const parts = partsOfJob(first.jobAd);
    const assumed = (name: string): boolean =>
      parts.some(({ origin, expr }) => origin === 'appended' && references(expr)[0]?.name === name);
    const { opSys, arch } = world.submitter;
    const at = first.job.source('requirements') ?? first.job.source('executable') ?? first.job.queue;
    const cause = `The job names no system, so HTCondor adds OpSys == "${opSys}", the access point's own.`;
    const sign = assumed('opsys') && !opSys.startsWith('WIN') ? signOfWindows(first) : undefined;
    if (sign) {
      yield {
        at,
        message: `${sign}, but the job will never go there. ${cause}`,
        fixes: adding(subject, 'Run on Windows', 'OpSys == "WINDOWS"'),
      };
    } else if (assumed('opsys') && /^\(?true\)?$/i.test(first.job.value('requirements') ?? '')) {
      const fixes = adding(subject, 'Allow any system', 'OpSys =!= undefined && Arch =!= undefined');
      yield { at, severity: 'info', message: `This does not mean any machine. ${cause}`, fixes };
    } else if (
      assumed('arch') &&
      arch !== 'INTEL' &&
      /"WIN(NT5\d|DOWS50\d)"/i.test(first.job.value('requirements') ?? '')
    ) {
      const message = `Windows XP is nearly always 32-bit, but the job names no processor, so HTCondor adds Arch == "${arch}".`;
      yield { at, severity: 'info', message, fixes: adding(subject, 'Allow any processor', 'Arch =!= undefined') };
    }
  },
};

export const forcedRequirements: Rule = {
  id: 'forced-requirements',
  severity: 'warning',
  step: 'machines',
  description: '`+Requirements`, which drops HTCondor’s own clauses',
  fix: '`requirements`',
  check: eachExpression(function* (written) {
    const { command, doc } = written;
    if (command.key !== 'my.requirements') return;
    const own = findCommand(doc, 'requirements');
    const lost = own ? `the requirements on line ${own.line}, and ` : '';
    const message = `${command.name} drops ${lost}all that HTCondor adds about the system, memory, disk and file transfer. Write requirements.`;
    const requirements = joinParts([own?.value ?? '', command.value], '&&');
    const edits = own
      ? setCommands(doc, { [command.name]: undefined, requirements })
      : [{ ...command.nameRange, insert: 'requirements' }];
    yield { at: command, message, fixes: written.isInFile ? [{ label: 'Change it to requirements', edits }] : [] };
  }),
};
