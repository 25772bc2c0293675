// A job that no machine of the pool can run, reported on the line that asks too much.
import { references } from '../../classad/references.ts';
import type { Statement } from '../../submit/document.ts';
import type { ExpandedJob } from '../../submit/expand.ts';
import { conditionsOf, type Condition } from '../../why-not/conditions.ts';
import { conflictInWords } from '../../why-not/conflict.ts';
import { isAboutSystem } from '../../why-not/demand.ts';
import { fitsNowhere } from '../../why-not/explain.ts';
import type { Finding, Rule, Subject } from '../rule.ts';

const MOST_CONDITIONS = 10;

/** The commands for which condor_submit appends a clause on an attribute, where its name does not tell. */
const askers: [attribute: RegExp, commands: string[]][] = [
  [/^has(docker|container|sif|sandbox|java|vm)/, ['docker_image', 'container_image', 'universe']],
  [/^haswindowsrunasowner|^localcredd/, ['run_as_owner']],
  [/^hasfiletransferplugin/, ['transfer_input_files']],
  [/^filesystemdomain/, ['should_transfer_files']],
];

function askedAt(job: ExpandedJob, { origin, expr }: Condition): Statement {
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
