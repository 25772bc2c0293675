// Remaps that hold the job, and those that HTCondor passes over without a word.
import type { Fix } from '../../diagnostic.ts';
import { parseRemaps } from '../../submit/job-ad/job-files.ts';
import { unquoted } from '../../submit/job-ad/values.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import type { NamedRemap as Remap } from '../../submit/remaps.ts';
import { sameName } from '../../text.ts';
import { fileValue, lineOf, listed, rewrite, setting, travels } from '../job/commands.ts';
import { nameOf } from '../job/places.ts';
import type { Finding, Rule, Subject } from '../rule.ts';
import { isSurelyFile, namesFolder } from './results.ts';
import { isDirect, isStream, mayBeFolder, outputsOf, remapsOf, type Return } from './returns.ts';
import { checkedReturns } from './written.ts';

const command = 'transfer_output_remaps';

/** A fix that changes some remaps as they are written, macros and all. One that becomes undefined is removed. */
function changing(
  subject: Subject,
  job: ExpandedJob,
  label: string,
  chosen: readonly Remap[],
  change: (written: Remap) => Remap | undefined,
): Fix[] {
  const remaps = remapsOf(job);
  const written = parseRemaps(job.source(command)?.value ?? '');
  if (written.length !== remaps.length) return [];
  const isChosen = ({ name, to }: Remap): boolean => chosen.some((each) => each.name === name && each.to === to);
  const changed = written.flatMap((remap, at) => (isChosen(remaps[at]!) ? (change(remap) ?? []) : remap));
  if (JSON.stringify(changed) === JSON.stringify(written)) return [];
  if (!changed.length) return setting(subject, label, command, undefined);
  const entries = changed.map(({ name, to }) => `${name.replaceAll('=', '\\=')} = ${to.replaceAll(';', '\\;')}`);
  return rewrite(subject, job, command, label, () => `"${entries.join('; ')}"`);
}

export const remapLoop: Rule = {
  id: 'remap-loop',
  severity: 'error',
  step: 'files',
  description: 'Remaps that never end, which holds the job: `r.csv = r.csv`, `out = out/run1`, two names swapped',
  fix: 'Remove a remap that changes nothing',
  *check(subject) {
    const found = checkedReturns(subject).find(({ to }) => to === undefined);
    if (!found) return;
    const { job, by } = found;
    const remap = by.at(-1)!;
    const isIdle = remap.name === remap.to;
    const message = `HTCondor remaps each new name again, so “${remap.name} = ${remap.to}” never ends and the job is held. ${isIdle ? 'Remove it.' : `Choose a name that is not remapped itself, and is in no folder that is.`}`;
    const fixes = isIdle ? changing(subject, job, 'Remove the remap', [remap], () => undefined) : [];
    yield { at: lineOf(job, command), message, fixes };
  },
};

export const remapToFolder: Rule = {
  id: 'remap-to-folder',
  severity: 'error',
  step: 'files',
  description: 'A file remapped to a folder, which holds the job: `r.csv = results/`. A warning if it may be a folder',
  fix: '`r.csv = results/r.csv`',
  replaces: ['shared-output'],
  *check(subject) {
    const faulty = checkedReturns(subject).filter(
      (each) =>
        each.by.length &&
        (isStream(each) || !outputsOf(each.job) || !mayBeFolder(each.sent)) &&
        namesFolder(subject, each),
    );
    if (!faulty[0]) return;
    const { job, sent, to } = faulty[0];
    const own = faulty.filter((each) => each.job === job);
    const last = own.map(({ by }) => by.at(-1)!);
    const named = ({ name, to: folder }: Remap): Remap => ({ name, to: folder.replace(/[\\/]*$/, '/') + nameOf(name) });
    yield {
      at: lineOf(job, command),
      severity: own.some(isSurelyFile) ? 'error' : 'warning',
      message: `${to || 'The job’s folder'} is a folder, so the job is held when ${nameOf(sent)} comes back. Add a file name.`,
      fixes: to ? changing(subject, job, 'Add the file’s name', last, named) : [],
    };
  },
};

const bare = (name: string): string => name.replace(/^(?:\.[\\/])+|[\\/]+$|^'|'$/g, '');

/** Why no result has the name on a remap's left side, and what would mend that. */
function whyUnused(
  subject: Subject,
  job: ExpandedJob,
  remap: Remap,
  returns: Return[],
): Omit<Finding, 'at'> | undefined {
  const { name, to } = remap;
  const outputs = outputsOf(job);
  const renamed = (label: string, rename: (written: string) => string): Fix[] =>
    changing(subject, job, label, [remap], (written) => ({ ...written, name: rename(written.name) }));
  const never = `The remap of ${name} never applies`;

  if (remapsOf(job).find((each) => each.name === name)!.to !== to)
    return { message: `${name} is remapped twice, and only the first counts. A result can go to one place.` };
  if (/[*?]/.test(name)) return { message: `${never}: HTCondor does not expand wildcards. Remap each file by name.` };
  const direct = ['log', 'output', 'error'].find(
    (each) => nameOf(fileValue(job, each) ?? '') === (nameOf(name) || name) && isDirect(job, each),
  );
  if (direct) return { message: `${never}: it is written straight into its place. Say where that is in ${direct}.` };
  if (outputs?.includes(`${bare(name)}/`) && !returns.some(({ sent }) => sent === bare(name))) {
    const list = rewrite(subject, job, 'transfer_output_files', 'Bring back the folder itself', (value) =>
      listed(value)
        .map((each, at) => (outputs[at] === `${bare(name)}/` ? bare(each) : each))
        .join(', '),
    );
    const own = renamed('', bare).flatMap(({ edits }) => edits);
    return {
      message: `${never}: with a final /, what is in the folder comes back, and not the folder. Take the / off.`,
      fixes: list.map(({ label, edits }) => ({ label, edits: [...edits, ...own] })),
    };
  }
  const meant = returns.find(({ sent }) => sameName(nameOf(sent), nameOf(bare(name))));
  if (meant?.to === to) return undefined;
  const sent = meant?.sent ?? (outputs || bare(name).includes('/') ? undefined : bare(name));
  if (sent !== undefined) {
    const respell = (written: string): string =>
      [
        bare(written),
        nameOf(bare(written)),
        ...(job.source(meant?.command ?? '') ? listed(job.source(meant!.command)!.value) : []),
      ].find((each) => job.expand(each) === sent) ?? written;
    const message = `${never}, since HTCondor knows that result as ${sent}. Write exactly that before the =.`;
    return { message, fixes: meant?.by.length ? [] : renamed(`Remap ${sent}`, respell) };
  }
  if (!outputs) return { message: `${never}: what is in a folder comes back only if transfer_output_files lists it.` };
  const folder = returns.find((each) => each.command === 'transfer_output_files' && mayBeFolder(each.sent));
  if (folder)
    return {
      message: `${never}: no result has that name. For one in ${folder.sent}, write ${folder.sent}/${nameOf(name)}.`,
    };
  return {
    message: `${name} is not in transfer_output_files, so it does not come back to be moved. List it there, or correct the name.`,
    fixes: rewrite(subject, job, 'transfer_output_files', `Bring back ${name}`, (value) =>
      job.source(command)?.value.includes(name) && !name.includes('/') ? [...listed(value), name].join(', ') : value,
    ),
  };
}

/** HTCondor reads up to the next = or ; whatever stands between. */
function* misread(subject: Subject, job: ExpandedJob): Iterable<Finding> {
  const at = lineOf(job, command);
  const value = unquoted(fileValue(job, command) ?? '');
  const comma = /(?<==[^;]*),\s*(?=[^,;=]+=)/g;
  const stray = value
    .replace(/[;\s]+$/, '')
    .split(/(?<!\\);/)
    .find((entry) => !entry.includes('='));
  if (
    value.search(comma) >= 0 &&
    remapsOf(job).some(({ to }) => /,(?:\s.*|.*\s)=/.test(to) || /,[^/]*\.\w+=/.test(to))
  ) {
    const fixes = rewrite(subject, job, command, 'Use semicolons', (written) => written.replace(comma, '; '));
    yield { at, message: 'Semicolons separate remaps. After a comma, the rest becomes part of a file’s name.', fixes };
  } else if (value && stray !== undefined) {
    const what = stray.trim() ? `“${stray.trim()}” has no =` : 'A remap is empty';
    const single = (written: string): string => written.replace(/(?<=^"|;)(?:\s*;)+/g, '');
    const message = `${what}, so HTCondor passes over it and the next one. Write them as “a = b; c = d”.`;
    yield { at, message, fixes: rewrite(subject, job, command, 'Remove the extra ;', single) };
  }
}

export const unusedRemap: Rule = {
  id: 'unused-remap',
  severity: 'warning',
  step: 'files',
  description:
    'A remap that never applies: of a file that is not listed, of `out/`, of `out/r.csv` where `r.csv` comes back, of the log, or after a comma',
  fix: 'List it, or use the name that it comes back under',
  *check(subject) {
    const byJob = Map.groupBy(checkedReturns(subject), ({ job }) => job);
    const jobs = subject.jobs.filter((each) => travels(subject, each) && !each.job.value('output_destination'));
    // Jobs often share one line of remaps, of which each uses a part.
    const used = new Set(checkedReturns(subject).flatMap(({ by }) => by.map(({ name, to }) => `${name}=${to}`)));
    const seen = new Set<unknown>();
    for (const { job } of jobs) {
      const at = lineOf(job, command);
      if (seen.has(at)) continue;
      seen.add(at);
      const faults = [...misread(subject, job)];
      yield* faults;
      for (const remap of faults.length ? [] : remapsOf(job)) {
        if (used.has(`${remap.name}=${remap.to}`) || remap.name.startsWith('_condor_')) continue;
        // It carries on from one that is reported.
        if (remapsOf(job).some(({ name, to }) => to === remap.name && !used.has(`${name}=${to}`) && name !== to))
          continue;
        const why = whyUnused(subject, job, remap, byJob.get(job) ?? []);
        if (why) yield { at, ...why };
      }
    }
  },
};
