import { writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sshConnection } from '../../support/engine.ts';
import { withSiteConfig } from '../../support/site.ts';
import { FREE_SLOT_AT_ONCE, noPool, poolCommand } from '../../support/testbed.ts';
import { job, openEngine, run } from './support.ts';

// Each job does the same work in every run, for longer than the pool takes to notice, so a fix that doesn't work shows.
const work = `case $1 in
  memory) head -c 150000000 /dev/zero | tail | sleep 22 ;;
  disk) head -c 30000000 /dev/zero >big; sleep 22; rm big ;;
  time) sleep 22 ;;
  fail) exit 3 ;;
  big) head -c 3000000 /dev/zero >big ;;
  resume) [ -e step ] || { : >step; exit 85; }; grep -q '^NumHolds = ' "$_CONDOR_JOB_AD" || sleep 100 ;;
esac`;

const RUNNING_FOR = 'JobStatus == 2 && time() - JobCurrentStartDate >';
const site = `SYSTEM_PERIODIC_HOLD_NAMES = Time Asked Memory Request Cap Cores
SYSTEM_PERIODIC_HOLD_Time = Probe =?= "time" && ${RUNNING_FOR} 3
SYSTEM_PERIODIC_HOLD_Time_REASON = "Runs are limited."
SYSTEM_PERIODIC_HOLD_Asked = ${RUNNING_FOR} MaxRuntime
SYSTEM_PERIODIC_HOLD_Memory = Probe =?= "memory" && MemoryUsage > 100
SYSTEM_PERIODIC_HOLD_Request = Probe =?= "request" && MemoryUsage > MemoryProvisioned
SYSTEM_PERIODIC_HOLD_Cap = Probe =?= "cap" && ${RUNNING_FOR} 45
SYSTEM_PERIODIC_HOLD_Cores = Probe =?= "cores" && RequestCpus > 1
NODE01.PREEMPT = TARGET.Probe =?= "machine" && (MemoryUsage ?: 0) > Memory
NODE01.WANT_HOLD = $(NODE01.PREEMPT)
NODE01.WANT_HOLD_SUBCODE = 102
NODE01.WANT_SUSPEND = false
JOB_TRANSFORM_NAMES = Short Wrap
JOB_TRANSFORM_Wrap @=end
  REQUIREMENTS SiteSeconds > 0
  SET PeriodicHold ($(MY.PeriodicHold)) || ${RUNNING_FOR} $(MY.SiteSeconds)
@end
JOB_TRANSFORM_Short @=end
  REQUIREMENTS Probe =?= "transform"
  SET AllowedExecuteDuration 3
@end`;

const mended = {
  'a fixed memory rule': ['memory', 'periodic_hold = MemoryUsage > 128', 'Ran out of memory'],
  'rules in other units': [
    'memory',
    'periodic_hold = 100 * 1024 < ResidentSetSize\nperiodic_remove = JobStatus == 2 && MemoryUsage > 140 && NumJobStarts > 1',
    'Ran out of memory',
  ],
  'a fixed disk rule': ['disk', 'periodic_hold = DiskUsage > 20000', 'Ran out of disk space'],
  'a rule on all runs’ time': ['time', 'periodic_hold = RemoteWallClockTime > 3', 'Ran out of time'],
  'a time rule with no status': ['time', 'periodic_hold = time() - JobCurrentStartDate > 3', 'Ran out of time'],
  'the site’s rule on the request': ['memory', '+Probe = "request"', 'Ran out of memory'],
  'the site’s rule on what the job asks for': ['time', '+MaxRuntime = 3', 'Ran out of time'],
  'the machine’s rule': ['memory', '+Probe = "machine"', 'Ran out of memory'],
  'a rule that the site has wrapped': [
    'time',
    `+SiteSeconds = 45\nperiodic_hold = ${RUNNING_FOR} 3`,
    'Ran out of time',
    45,
  ],
  'a limit below the site’s': ['time', '+Probe = "cap"\nallowed_execute_duration = 3', 'Ran out of time', 45],
};

const hopeless = {
  'the site’s time limit': ['time', '+Probe = "time"', /allowed 3 s.*administrator/, 'time'],
  'the site’s memory limit': ['memory', '+Probe = "memory"', /allowed 100 MB.*administrator/, 'memory'],
  'a limit that the site added': ['time', '+Probe = "transform"', /allowed 3 s.*administrator/, 'time'],
  'the site’s part of a rule': [
    'time',
    `+SiteSeconds = 3\nperiodic_hold = ${RUNNING_FOR} 2`,
    /allowed 3 s.*administrator/,
    'time',
  ],
  'the site’s rule on cores': ['none', '+Probe = "cores"\nrequest_cpus = 2', /RequestCpus > 1.*administrator/],
  'a rule on starts': ['time', 'periodic_hold = NumJobStarts > 0', /NumJobStarts > 0.*Edit and resubmit/, 'memory'],
  'a rule that holds every exit': ['fail', 'on_exit_hold = true', /on_exit_hold = true.*Edit and resubmit/],
  'a program that no machine has': [
    'none',
    'executable = /no/such\ntransfer_executable = false',
    /not on the machine.*resubmit/,
  ],
  'results that are too large': ['big', 'max_transfer_output_mb = 1', /fewer files.*resubmit/],
  'an address that is wrong': ['none', 'transfer_input_files = file:///no/such/file', /address is wrong.*resubmit/],
};

async function hold(engine, kind, lines, files?) {
  const each = job(work, `arguments = ${kind}\n${lines}\n${FREE_SLOT_AT_ONCE}\nqueue`, files);
  const held = await run(engine, each.request(sshConnection, { force: true }));
  onTestFinished(() => void poolCommand('ssh', `condor_rm ${held.cluster} 2>&1; true`));
  const [group] = await engine.calls.heldGroups(held.id);
  return { each, submission: held.id, group };
}

describe.skipIf(noPool)('a hold’s advice', () => {
  test('works where it offers a fix, and offers none that the rules would undo', async () => {
    const engine = await openEngine();
    const fixes = async ([name, [kind, lines, title, amount]]) => {
      const { submission, group } = await hold(engine, kind, lines);
      expect(group, name).toMatchObject({ title, fix: { kind: 'raise', ...(amount && { amount }) } });
      if (kind !== 'time') {
        const tooMuch = engine.calls.raiseAndRelease({ submission, ...group.fix, amount: 2 ** 26 });
        await expect(tooMuch, name).rejects.toThrow('No machine that it can use has more than');
      }
      await engine.calls.raiseAndRelease({ submission, ...group.fix });
      expect((await engine.submissions.wait(submission)).counts, name).toMatchObject({ succeeded: 1 });
    };
    const refuses = async ([name, [kind, lines, advice, limit]]) => {
      const { submission, group } = await hold(engine, kind, lines);
      if (limit) {
        const raising = engine.calls.raiseAndRelease({ submission, limit, amount: 1024 });
        await expect(raising, name).rejects.toMatchObject({ code: 'would-be-held' });
      }
      // Perch is right that a release is no use.
      await engine.calls.actOnJobs({ submission, action: 'release' });
      expect((await engine.submissions.wait(submission)).counts, name).toMatchObject({ held: 1 });
      const [again] = await engine.calls.heldGroups(submission);
      for (const each of [group, again]) {
        expect([each.fix, each.holdsAgain], name).toEqual([undefined, true]);
        expect(each.advice, name).toMatch(advice);
      }
    };
    const goesOn = async () => {
      const lines = '+Probe = "time"\ncheckpoint_exit_code = 85\ntransfer_checkpoint_files = step';
      const { submission, group } = await hold(engine, 'resume', lines);
      expect(group).toMatchObject({ advice: expect.stringContaining('restart files'), fix: { kind: 'release' } });
      await engine.calls.actOnJobs({ submission, action: 'release' });
      expect((await engine.submissions.wait(submission)).counts, 'restart files').toMatchObject({ succeeded: 1 });
    };
    const shrinks = async () => {
      const lines = 'transfer_input_files = mesh\nmax_transfer_input_mb = 1';
      const { each, submission, group } = await hold(engine, 'none', lines, { mesh: 'x'.repeat(3e6) });
      expect(group).toMatchObject({ title: 'The input files are too large', fix: { kind: 'send-files' } });
      writeFileSync(each.path('mesh'), 'small');
      await engine.calls.sendFilesAndRelease({ submission });
      expect((await engine.submissions.wait(submission)).counts, 'a smaller input').toMatchObject({ succeeded: 1 });
    };
    await withSiteConfig(site, async () => {
      const outcomes = await Promise.allSettled([
        ...Object.entries(mended).map(fixes),
        ...Object.entries(hopeless).map(refuses),
        goesOn(),
        shrinks(),
      ]);
      expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual([]);
    });
  });
});
