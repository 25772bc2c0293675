import { ClassAd } from '../../classad/classad.ts';
import { shown, type AdBuilder } from './ad-builder.ts';
import { readInteger, splitList } from './values.ts';

const zero = (text: string, names: string): Record<string, string> =>
  Object.fromEntries(splitList(names).map((name) => [name, text]));

/** A job that has never run, as START expressions and policies find it. */
export const unstartedJob = new ClassAd({
  MyType: '"Job"',
  TargetType: '"Machine"',
  ExitBySignal: 'false',
  LeaveJobInQueue: 'false',
  ...zero(
    '0',
    `CommittedSlotTime CommittedSuspensionTime CommittedTime CumulativeSlotTime CumulativeSuspensionTime CurrentHosts
    ExitStatus JobPrio JobSubmitMethod LastSuspensionTime NumCkpts NumJobCompletions NumJobStarts NumRestarts
    NumSystemHolds TotalSuspensions`,
  ),
  ...zero('0.0', 'CumulativeRemoteSysCpu CumulativeRemoteUserCpu RemoteSysCpu RemoteUserCpu RemoteWallClockTime'),
});

/** The attributes that the site's SUBMIT_ATTRS adds. One written with + or MY. outranks the file's commands. */
export function setSiteAttributes(builder: AdBuilder, which: 'defaults' | 'forced'): void {
  const lists = ['SUBMIT_ATTRS', 'SUBMIT_EXPRS', 'SYSTEM_SUBMIT_ATTRS'].map((name) => builder.setting(name) ?? '');
  for (const entry of splitList(lists.join(' '))) {
    const name = entry.replace(/^(\+|my\.)/i, '');
    const text = builder.setting(name.toUpperCase());
    if (text !== undefined && (name !== entry) === (which === 'forced')) builder.ad.setText(name, text);
  }
}

/** Owner and User are the schedd's doing, so a dry run lacks them, but every match sees them. */
export function setIdentity(builder: AdBuilder): void {
  const { job, world } = builder;
  const domain = builder.setting('UID_DOMAIN');
  builder.set('Owner', world.submitter.owner);
  builder.set('User', domain && `${world.submitter.owner}@${domain}`);
  builder.set('ClusterId', readInteger(job.expand('$(ClusterId)')) ?? 1n);
  builder.set('ProcId', BigInt(job.process));
  builder.set('QDate', BigInt(Math.floor(world.now)));
  builder.set('EnteredCurrentStatus', BigInt(Math.floor(world.now)));
}

/** What follows from the commands, once all of them are read. */
export function setConsequences(builder: AdBuilder): void {
  const { ad, universe } = builder;
  builder.setDefault('MinHosts', 1n);
  builder.setDefault('MaxHosts', 1n);
  if (ad.has('SuccessCheckpointExitCode')) builder.set('WantFTOnCheckpoint', true);
  if (ad.has('JobStarterLog')) builder.setDefault('JobStarterDebug', true);

  const stockLease = builder.setting('JOB_DEFAULT_LEASE_DURATION');
  const canReconnect = !['local', 'scheduler', 'grid', 'mpi'].includes(universe);
  if (stockLease && canReconnect && !ad.has('JobLeaseDuration')) ad.setText('JobLeaseDuration', stockLease);
  // condor_submit raises a lease below 20 seconds for the first job alone.
  const isTooShort = /^([1-9]|1\d)$/.test(ad.text('JobLeaseDuration') ?? '');
  if (isTooShort && builder.job.index === 0) builder.set('JobLeaseDuration', 20n);

  // The schedd, not condor_submit, makes the jobs of a file with one of these.
  const limit = builder.integer('max_materialize', 'JobMaterializeLimit');
  if (limit === undefined) builder.integer(builder.text('max_idle') ? 'max_idle' : 'materialize_max_idle');
  builder.set('JobMaterializeLimit', limit);

  if (Number(builder.valueOf('JobMachineAttrsHistoryLength')) < 0) {
    builder.refuse(
      'bad-value',
      'job_machine_attrs_history_length',
      "The number of machines to remember can't be negative.",
    );
  }
  if (ad.has('OutputDestination') && ad.has('OutputDirectory')) {
    builder.refuse('conflict', 'output_directory', 'Keep one of output_directory and output_destination.');
  }
  if (builder.text('skip_filechecks')?.toLowerCase() !== 'warn') builder.boolean('skip_filechecks');
}

/** `+Name = value` and `MY.Name = value`, which outrank every command. */
export function setOwnAttributes(builder: AdBuilder): void {
  for (const name of builder.job.names()) {
    if (!/^my\./i.test(name)) continue;
    const text = builder.text(name) ?? 'undefined';
    const advice = /["=<>&|()]/.test(text) ? undefined : 'If it is text, put it in double quotes.';
    if (name.length === 'my.'.length) builder.refuse('bad-value', name, "Write the attribute's name after the +.");
    else builder.setExpression(name.slice('my.'.length), text, name, advice);
  }
}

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
