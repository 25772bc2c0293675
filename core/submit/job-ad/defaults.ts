import { ClassAd } from '../../classad/classad.ts';
import type { AdBuilder } from './ad-builder.ts';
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
