import { shown, type AdBuilder } from './ad-builder.ts';
import { splitList } from './values.ts';

// How the pool is shared out: which machine is preferred, how many jobs run at once, and who is charged.

export function setRank(builder: AdBuilder): void {
  const isVanilla = builder.valueOf('JobUniverse') === 5n;
  const fromSite = (name: string): string | undefined =>
    (isVanilla ? builder.setting(`${name}_VANILLA`) : undefined) ?? builder.setting(name);
  const own = builder.text('rank');
  if (own !== undefined) builder.checkExpression(own, 'rank');
  const [rank, appended] = [own ?? fromSite('DEFAULT_RANK'), fromSite('APPEND_RANK')];
  builder.ad.setText('Rank', rank && appended ? `(${rank}) + (${appended})` : (rank ?? appended ?? '0.0'));
}

export function setConcurrencyLimits(builder: AdBuilder): void {
  const list = builder.text('concurrency_limits');
  const expression = builder.text('concurrency_limits_expr');
  if (list === undefined) return builder.setExpression('ConcurrencyLimits', expression, 'concurrency_limits_expr');
  if (expression !== undefined) {
    builder.refuse(
      'conflict',
      'concurrency_limits_expr',
      'Keep one of concurrency_limits and concurrency_limits_expr.',
    );
  }
  const limits = splitList(list.toLowerCase()).sort();
  const bad = limits.find((limit) => !/^[a-z_]\w*(\.[a-z_]\w*)?(:|$)/.test(limit));
  if (bad) {
    const message = `${shown(bad)} can't name a limit. Use letters, digits and _, without quotes: solver or solver:4.`;
    builder.refuse('bad-value', 'concurrency_limits', message);
  }
  builder.set('ConcurrencyLimits', limits.join(',') || undefined);
}

export function setAccounting(builder: AdBuilder): void {
  const isNice = builder.boolean('nice_user', 'NiceUser');
  if (isNice) builder.set('MaxJobRetirementTime', 0n);
  const group =
    builder.text('accounting_group', 'AccountingGroup') ??
    (isNice ? builder.setting('NICE_USER_ACCOUNTING_GROUP_NAME') : undefined);
  const named = builder.text('accounting_group_user', 'AcctGroupUser');
  if (group === undefined && named === undefined) return;
  if (/\s/.test(group ?? '')) builder.refuse('bad-value', 'accounting_group', "A group's name can't have spaces.");
  if (/\s/.test(named ?? '')) builder.refuse('bad-value', 'accounting_group_user', "A user's name can't have spaces.");
  const user = named ?? builder.world.submitter.owner;
  builder.set('AcctGroupUser', user);
  builder.set('AcctGroup', group);
  builder.set('AccountingGroup', group === undefined ? user : `${group}.${user}`);
}
