// Why a job gets no machine: it asks too much, or condor_submit adds a clause unseen.
import { comparisonsOf } from '../../classad/comparison.ts';
import { joinParts } from '../../classad/expression-text.ts';
import { references } from '../../classad/references.ts';
import type { Fix } from '../../diagnostic.ts';
import { partsOfJob } from '../../pool/site/queued-job.ts';
import { conditionsOf, isAboutSystem, type TriedClause } from '../../pool/why-not/conditions.ts';
import { conflictInWords } from '../../pool/why-not/conflict.ts';
import { fitsNowhere, isMatched } from '../../pool/why-not/explain.ts';
import type { Statement } from '../../submit/document.ts';
import { commandValue, findCommand, setCommands } from '../../submit/edit.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import type { CheckedJob, Finding, Rule, Subject } from '../rule.ts';
import { eachExpression } from './written.ts';

const MOST_CONDITIONS = 10;

/** The commands for which condor_submit appends a clause on an attribute, where its name does not tell. */
const askers: [attribute: RegExp, commands: string[]][] = [
  [/^has(docker|container|sif|sandbox|java|vm)/, ['docker_image', 'container_image', 'universe']],
  [/^haswindowsrunasowner|^localcredd/, ['run_as_owner']],
  [/^hasfiletransferplugin/, ['transfer_input_files']],
  [/^filesystemdomain/, ['should_transfer_files']],
];

function askedAt(job: ExpandedJob, { origin, expr }: TriedClause): Statement {
  const names = origin === 'appended' ? references(expr).map(({ name }) => name) : [];
  const commands = names.flatMap((name) =>
    name.startsWith('request')
      ? [name.replace('request', 'request_'), name, `my.${name}`]
      : (askers.find(([pattern]) => pattern.test(name))?.[1] ?? []),
  );
  return [...commands, 'my.requirements', 'requirements'].map((name) => job.source(name)).find(Boolean) ?? job.queue;
}

function* misfits({ first, queued: jobAd, matcher, whyNot, expansion }: Subject): Generator<Finding> {
  if (!first || !jobAd || !matcher?.snapshot.slots.length || !whyNot) return;
  const { job } = first;
  if (!fitsNowhere(whyNot)) {
    const varying = job.names().find((name) => /^(my\.)?(request|require)/i.test(name) && expansion.varies(name));
    for (const message of whyNot.sweep ?? []) {
      if (message.includes(' no machine.')) yield { at: (varying && job.source(varying)) || job.queue, message };
    }
  } else if (!whyNot.conflict.length) {
    // A machine may turn jobs down only while its owner is at it.
    yield {
      at: job.queue,
      severity: 'info',
      message: `Every machine that fits turns the job down. ${whyNot.refusals[0] ?? ''}`.trim(),
    };
  } else {
    const conditions = conditionsOf(matcher, jobAd);
    const hopeless = conditions.filter(({ slots }) => slots.isEmpty()).slice(0, MOST_CONDITIONS);
    const together = conditions.filter((_, index) => whyNot.conditions[index]!.inConflict);
    for (const conflict of hopeless.length ? hopeless.map((condition) => [condition]) : [together]) {
      const at =
        conflict.map((condition) => askedAt(job, condition)).findLast((each) => each !== job.queue) ?? job.queue;
      const hidden = conflict.filter(
        ({ origin, expr }) => origin === 'site' || (origin !== 'user' && isAboutSystem(expr)),
      );
      const sentences = [
        conflictInWords(matcher, jobAd.ad, conflict, conditions),
        ...new Set([...hidden.map(({ reason }) => reason), ...conflict.flatMap(({ siteValue }) => siteValue ?? [])]),
      ];
      const message = `${sentences.join(' ')} The job would wait for ever.`;
      yield { at, message, fixes: whyNot.offers?.map(({ label, edits }) => ({ label, edits })) };
    }
  }
}

/** It keeps quiet on a line where one of `causes`, which run before it, warns, or that condor_submit would refuse. */
export function fitsNoMachine(causes: readonly Rule[]): Rule {
  return {
    id: 'fits-no-machine',
    severity: 'warning',
    step: 'machines',
    description: 'A request or condition that no machine meets, in any row of a sweep',
    fix: 'The offers of why not',
    *check(subject, earlier) {
      const findings = [...misfits(subject)];
      if (!findings.length) return;
      const { matcher, whyNot, first } = subject;
      const told = new Set(
        first!.jobAd.diagnostics.filter(({ severity }) => severity === 'error').map(({ line }) => line),
      );
      for (const { rule, severity, line } of earlier) {
        if (severity !== 'info' && causes.some(({ id }) => id === rule)) told.add(line);
      }
      for (const finding of findings) {
        if (told.has(finding.at.line)) continue;
        told.add(finding.at.line);
        if (matcher!.snapshot.isSample)
          yield { at: finding.at, severity: 'info', message: `In the sample pool: ${finding.message}` };
        else yield whyNot!.unknown ? { ...finding, severity: 'info' } : finding;
      }
    },
  };
}

// The clauses that condor_submit adds unseen, and the line that drops them all.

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
