// The account that a job runs under on Windows.
import { setting as siteSetting } from '../../submit/job-ad/values.ts';
import { isBatchFile } from '../../submit/paths.ts';
import { isTrue, lineOf, setting } from '../job/commands.ts';
import { programHead, systemsOf } from '../job/systems.ts';
import type { Rule } from '../rule.ts';

export const runAsOwner: Rule = {
  id: 'run-as-owner',
  severity: 'info',
  step: 'program',
  description: 'What `run_as_owner` needs. An error where a Windows access point has no `CREDD_HOST`',
  fix: 'Remove it',
  replaces: ['site-forbids'],
  *check(subject) {
    const { first, world } = subject;
    if (!first || !isTrue(first.job, 'run_as_owner')) return;
    const isFromWindows = world.submitter.opSys === 'WINDOWS';
    if (!isFromWindows && !systemsOf(subject).windows) return;
    const at = lineOf(first.job, 'run_as_owner');
    const fixes = setting(subject, "Run under the machine's own account", 'run_as_owner', undefined);
    const needs = 'your password stored with condor_store_cred add, and machines that allow it';
    const message = !isFromWindows
      ? `A job sent from Linux carries no Windows domain, so running as you may not work. It also needs a password store in the pool (CREDD_HOST), ${needs}.`
      : siteSetting(world.submitter, 'CREDD_HOST') === undefined
        ? 'This pool has no password store (CREDD_HOST), so jobs cannot run as you. Remove run_as_owner, or ask its administrator for one.'
        : `Running as you needs ${needs}. Without them the job waits or is held.`;
    yield { at, message, fixes };
  },
};

const usesProfile =
  /ansysedt|runwb2|\b(?:matlab|comsol\w*|abaqus|excel|conda|venv|appdata|localappdata|userprofile|hkcu|hkey_current_user)\b/i;

export const userProfile: Rule = {
  id: 'user-profile',
  severity: 'info',
  step: 'program',
  description: 'A program that may need AppData or the registry',
  fix: '`load_profile = true`',
  *check(subject) {
    if (!subject.first || !systemsOf(subject).windows) return;
    const { job, jobAd, files } = subject.first;
    if (isTrue(job, 'run_as_owner') && isTrue(job, 'load_profile')) {
      const message = 'load_profile is ignored beside run_as_owner. Keep one of them.';
      const fixes = setting(subject, 'Remove load_profile', 'load_profile', undefined);
      yield { at: lineOf(job, 'load_profile'), message, fixes, severity: 'warning' };
    }
    if (isTrue(job, 'run_as_owner') || job.value('load_profile')) return;
    const head = programHead(subject);
    const program = files.executable?.written;
    const isScript = isBatchFile(program);
    const sign = usesProfile.exec([program, ...jobAd.arguments, isScript ? head : ''].join(' '))?.[0];
    // A batch file that can't be read may start anything.
    if (!sign && !(isScript && head === undefined)) return;
    const who = sign
      ? `This job uses ${sign}, which usually needs one.`
      : 'Programs that keep settings in AppData or the registry need one.';
    const fixes = setting(subject, 'Give it a profile', 'load_profile', 'true');
    yield { at: lineOf(job, 'executable'), message: `On Windows a job runs without a user profile. ${who}`, fixes };
  },
};
