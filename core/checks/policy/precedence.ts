// Commands that have no say because another one, or the site, comes first.
import { literalOf } from '../../classad/shape.ts';
import { ACCESS_VIOLATION, INPUT_FAILED, simulate, type Case, type Outcome } from '../../policy/simulate.ts';
import { policyRule, type Policy } from './policy.ts';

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
      const acts = ({ end, stoppedBy, repeatedBy, decidedBy }: Outcome): boolean =>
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
