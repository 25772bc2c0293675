import { requiredValue } from '../../classad/comparison.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { parseExpression } from '../../classad/parse.ts';
import { references } from '../../classad/references.ts';
import { disjuncts, literalOf } from '../../classad/shape.ts';
import type { Scalar } from '../../classad/value.ts';
import { ACCESS_VIOLATION, INPUT_FAILED, simulate, type Case, type Playthrough } from '../../policy/simulate.ts';
import { setCommand } from '../../submit/edit.ts';
import type { Rule } from '../rule.ts';
import { ANY_FAILURE, policyRule, type Policy } from './policy.ts';

const retryCommands = ['max_retries', 'retry_until', 'success_exit_code'];

export const retriesNeverHappen = policyRule({
  id: 'retries-never-happen',
  severity: 'warning',
  step: 'failure',
  description: '`max_retries` with an `on_exit_hold` for every failure',
  fix: 'Hold after the last retry',
  *check(policy) {
    const { named, other } = policy.codes;
    if (!(Number(policy.text('max_retries')) > 0)) return;
    const failure = policy.exit(other);
    const others = [
      ...named.map((code) => policy.exit(code)),
      policy.play({ kind: 'signal', signal: ACCESS_VIOLATION }),
    ];
    if ([failure, ...others].some(({ runs }) => runs !== 1)) return;
    const hold = policy.source('on_exit_hold');
    const stop = policy.source('on_exit_remove') ?? policy.source('retry_until');
    if (hold && failure.stoppedBy === 'on_exit_hold') {
      yield {
        at: hold,
        message: 'on_exit_hold comes before max_retries, so a failing job is held at once and never retried.',
        fixes: policy.rewrite(
          hold,
          'Hold only after the last retry',
          (value) => `(${value}) && NumJobCompletions > JobMaxRetries`,
        ),
      };
    } else if (stop && failure.end === 'completed') {
      const message = `${stop.name} lets a failing job leave after its first run, so max_retries never retries it.`;
      yield { at: stop, message, fixes: policy.rewrite(stop, `Remove ${stop.name}`, () => undefined) };
    }
  },
});

export const requeueOverruled = policyRule({
  id: 'requeue-overruled',
  severity: 'warning',
  step: 'failure',
  description: '`max_retries` with `on_exit_remove = false`',
  fix: 'Remove `on_exit_remove`',
  *check(policy) {
    const at = policy.source('on_exit_remove');
    const retries = retryCommands.find((command) => policy.text(command));
    const own = parseExpression(policy.text('on_exit_remove') ?? '');
    if (!at || !retries || !own.ok || policy.unknownIn('on_exit_remove')) return;
    const succeeded = policy.ad.clone();
    succeeded.setValue('ExitCode', BigInt(policy.codes.success));
    for (const counter of ['NumJobStarts', 'NumJobCompletions']) succeeded.setValue(counter, 1n);
    // One that names the failures at which to stop is false for a success too, and is sound.
    const namesFailures = references(own.expr).some(({ name }) => name.startsWith('exit'));
    if (namesFailures || evaluate(own.expr, { my: succeeded }) !== false) return;
    yield {
      at,
      severity: references(own.expr).length > 0 ? 'info' : 'warning',
      message: `With ${retries}, on_exit_remove can only end the retries sooner. It can't keep a job that succeeds in the queue.`,
      fixes: policy.rewrite(at, 'Remove on_exit_remove', () => undefined),
    };
  },
});

const statusNumbers = new Map(Object.entries({ idle: 1, running: 2, held: 5, hold: 5 }));

/** Why a part that needs this JobStatus can't fire, and the status that was probably meant. */
function statusFault(command: string, status: Scalar): [why: string, meant: number | undefined] | undefined {
  if (typeof status === 'string') return ['JobStatus is a number, not a word', statusNumbers.get(status.toLowerCase())];
  if (typeof status !== 'bigint') return undefined;
  if (command === 'periodic_release') return status === 5n ? undefined : ['only held jobs are released', 5];
  if (status < 1n || status > 7n) return [`no job has the status ${status}`, undefined];
  const isPastHolding = command === 'periodic_hold' && status >= 3n && status <= 5n;
  return isPastHolding ? ["a job that is held, removed or completed can't be put on hold", 2] : undefined;
}

export const wrongJobStatus = policyRule({
  id: 'wrong-job-status',
  severity: 'warning',
  step: 'failure',
  description: 'A status that the policy never sees: `periodic_release = JobStatus == 2`',
  fix: '`JobStatus == 5`',
  *check(policy) {
    for (const command of ['periodic_hold', 'periodic_release', 'periodic_remove']) {
      const [at, expr] = [policy.source(command), policy.expr(command)];
      if (!at || !expr) continue;
      for (const part of disjuncts(expr)) {
        const status = requiredValue(part, 'jobstatus');
        const [why, meant] = statusFault(command, status) ?? [];
        if (why) {
          const written = new RegExp(
            String.raw`(JobStatus\s*=\??=\s*)"?${String(status).replaceAll(/\W/g, '.')}\b"?`,
            'i',
          );
          const canMend = meant !== undefined && written.test(at.value);
          yield {
            at,
            message: `This test of JobStatus never fires: ${why}. Waiting is 1, running 2 and held 5.`,
            fixes: canMend
              ? policy.rewrite(at, `Test for ${meant}`, (value) =>
                  value.replace(written, (_, start: string) => start + meant),
                )
              : [],
          };
        } else if (
          status === 1n &&
          references(part).every(({ name }) => /^(jobstatus|remotewallclocktime)$/.test(name)) &&
          references(part).length > 1
        ) {
          yield {
            at,
            severity: 'info',
            message: 'RemoteWallClockTime counts running time only, so this never fires for a job that just waits.',
            fixes: policy.rewrite(at, 'Count the time spent waiting', (value) =>
              value.replaceAll(/\bRemoteWallClockTime\b/gi, '(time() - EnteredCurrentStatus)'),
            ),
          };
        }
      }
    }
  },
});

export const labelWithoutHold: Rule = {
  id: 'label-without-hold',
  severity: 'warning',
  step: 'failure',
  description: 'A reason for a hold that never happens: `on_exit_hold_reason` alone',
  fix: 'Hold jobs that fail',
  *check({ doc, first }) {
    for (const hold of ['on_exit_hold', 'periodic_hold']) {
      const at = first?.job.source(`${hold}_reason`) ?? first?.job.source(`${hold}_subcode`);
      if (!at?.value || first!.jobAd.ad.has(hold.replaceAll('_', ''))) continue;
      const fixes =
        hold === 'on_exit_hold' ? [{ label: 'Hold jobs that fail', edits: setCommand(doc, hold, ANY_FAILURE) }] : [];
      yield { at, fixes, message: `${at.name} only describes a hold. Without ${hold}, no job is held.` };
    }
  },
};

// Commands that have no say because another one, or the site, comes first.

/** Only a command that looks at nothing else is sure to be played in full. */
const unplayed =
  /^(?!exit(code|bysignal)$|jobstatus$|currenttime$|enteredcurrentstatus$|jobcurrentstart|num(jobstarts|jobcompletions|holds|shadowstarts)$|periodic|onexit)/;

const rivals = [
  {
    first: 'on_exit_hold',
    second: 'on_exit_remove',
    effect: 'holds the job first, so this never sends one back to the queue',
  },
  { first: 'periodic_remove', second: 'periodic_hold', effect: 'removes the job sooner, so this never holds one' },
  {
    first: 'periodic_remove',
    second: 'periodic_release',
    effect: 'removes a held job sooner, so this never releases one',
  },
];

function casesOf({ codes }: Policy): Case[] {
  return [
    ...[codes.success, ...codes.named, codes.other].map((code): Case => ({ kind: 'exit', code })),
    { kind: 'signal', signal: ACCESS_VIOLATION },
    { kind: 'endless' },
    { kind: 'eviction' },
    { kind: 'unmatched' },
    { kind: 'held', code: INPUT_FAILED },
  ];
}

export const overruled = policyRule({
  id: 'overruled-policy',
  severity: 'warning',
  step: 'failure',
  description: 'A limit that another comes before: remove after 1 hour, hold after 2',
  fix: 'Remove one of them',
  *check(policy) {
    for (const { first, second, effect } of rivals) {
      const at = policy.source(second);
      if (!at || !policy.expr(first) || policy.mentions(second, unplayed)) continue;
      const acts = ({ end, stoppedBy, repeatedBy, decidedBy }: Playthrough): boolean =>
        repeatedBy === second || (end !== 'completed' && [stoppedBy, decidedBy].includes(second));
      const cases = casesOf(policy);
      if (cases.some((played) => acts(policy.play(played)))) continue;
      const alone = policy.ad.clone();
      alone.setValue(first.replaceAll('_', ''), false);
      if (!cases.some((played) => acts(simulate(alone, played)))) continue;
      const fixes = [at, policy.source(first)].flatMap((each) =>
        each ? policy.rewrite(each, `Remove ${each.name}`, () => undefined) : [],
      );
      yield { at, fixes, message: `${first} ${effect}.` };
    }
  },
});

export const siteRulesStay = policyRule({
  id: 'site-rules-stay',
  severity: 'info',
  step: 'failure',
  description: '`periodic_hold = false`, which leaves the site’s rules on',
  fix: 'Remove it',
  *check(policy) {
    const commands = ['periodic_hold', 'periodic_remove', 'periodic_release', 'on_exit_hold'];
    const off = commands.filter((command) => policy.expr(command) && literalOf(policy.expr(command)!) === false);
    // A file that turns them all off is only spelling out the defaults.
    for (const command of off.length > 2 ? [] : off) {
      const at = policy.source(command);
      if (!at || command === 'on_exit_hold') continue;
      yield {
        at,
        message: `False is the default, and it does not turn off the site's SYSTEM_${command.toUpperCase()}. Only the administrator can.`,
        fixes: policy.rewrite(at, `Remove ${at.name}`, () => undefined),
      };
    }
  },
});
