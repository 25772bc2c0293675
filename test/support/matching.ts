import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Matcher } from '../../core/pool/match/matcher.ts';
import { negotiatorOf, slotsInOrder } from '../../core/pool/match/negotiator.ts';
import { readSnapshot } from '../../core/pool/match/snapshot.ts';
import { judge } from '../../core/pool/match/verdict.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { expandSubmit } from '../../core/submit/jobs/expand.ts';
import { makeJobAd } from '../../core/submit/job-ad/job-ad.ts';
import { noFacts } from '../../core/submit/world.ts';
import { applyEdits } from '../../core/text.ts';

export const linuxSubmitter = { opSys: 'LINUX', arch: 'X86_64', owner: 'alice', version: '23.9.6', config: {} };
export const windowsSubmitter = { ...linuxSubmitter, opSys: 'WINDOWS' };

export const samplePool = () =>
  readSnapshot(createReadStream(join(import.meta.dirname, '../../resources/sample-pool.ads'), 'utf8'));

export const fourMachines = () =>
  readSnapshot(createReadStream(join(import.meta.dirname, '../testbed/four-machines.ads'), 'utf8'));

export const jobText = (lines = '') => `executable = /bin/true\nshould_transfer_files = YES\n${lines}\nqueue\n`;

/** A Linux computer whose files are not looked at. */
export const plainWorld = (submitter) => ({
  platform: 'linux',
  folder: '/jobs',
  fileName: 'job.sub',
  submitter,
  facts: noFacts(),
  fileChecks: false,
  allowCommands: false,
  now: 1_800_000_000,
  seed: 1,
});

/** The first job, as condor_submit would make it. */
export function jobOf(text, submitter = linuxSubmitter) {
  const world = plainWorld(submitter);
  return makeJobAd(expandSubmit(parseDocument(text), world).job(0), world);
}

/** The verdict on a file's first job, with the names of the free slots. */
export function verdictOn(snapshot, text, now = 0) {
  const matcher = new Matcher(snapshot, jobOf(text).ad, { now });
  return { ...judge(matcher), slots: slotsInOrder(matcher, negotiatorOf({})) };
}

/** The text after each of a form's changes in turn. */
export const edited = (text, ...changes) =>
  changes.reduce((before, change) => applyEdits(before, change(parseDocument(before))), text);
