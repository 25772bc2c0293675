// Takes the runs that came with an exported study into this history, as one submission that has finished.
import { randomUUID } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { dirname, posix, relative, resolve, sep } from 'node:path';
import type { Adoption } from '../../../core/api/archive.ts';
import type { Clusters } from '../../../core/study/clusters.ts';
import { landed } from '../../../core/study/plan/late-values.ts';
import { makePlan } from '../../../core/study/plan/make-plan.ts';
import type { PlannedJob } from '../../../core/study/plan/plan.ts';
import { isInside } from '../../../core/submit/paths.ts';
import { withFacts, type Need } from '../../../core/submit/world.ts';
import { plural } from '../../../core/words.ts';
import { InputView } from '../lifecycle/sending/input-view.ts';
import { recordPlan } from '../lifecycle/standings/recording.ts';
import { move } from '../lifecycle/step/states.ts';
import { Clearings } from '../store/clearings.ts';
import { DECKS, keyOf, Ledger, stampOf } from '../store/ledger.ts';
import type { Intent } from '../store/submission-store.ts';
import { findFacts } from '../workspace/facts.ts';
import { statOf } from '../workspace/file-versions.ts';
import { platform } from '../workspace/world.ts';
import type { Tools } from './export.ts';
import type { ExportedRun, Manifest } from './manifest.ts';

function clustersOf(runs: readonly ExportedRun[]): Clusters {
  const clusters: Clusters = [];
  for (const { cluster, procId } of runs) {
    const last = clusters.at(-1);
    if (last?.number === cluster && last.first! + last.jobs === procId) last.jobs++;
    else clusters.push({ number: cluster, jobs: 1, first: procId });
  }
  return clusters;
}

/** Where the job would have left the file on the access point. Undefined for one that it can't have returned. */
function originOf({ places }: PlannedJob, home: string): string | undefined {
  const [place] = places
    .filter(({ here }) => here && isInside(here, home, platform))
    .sort((a, b) => b.here!.length - a.here!.length);
  return place && posix.join(place.there, relative(place.here!, home).replaceAll(sep, '/'));
}

/** A run counts only while every input, and each of its own files, has the bytes that it was exported with. */
export async function adopt(tools: Tools, file: string, manifest: Manifest): Promise<Adoption> {
  const { tracker, standings } = tools;
  const { database, history, parts } = tracker;
  const local = (way: string): string => resolve(dirname(file), way);
  async function firstChanged(files: (readonly [way: string, digest: string])[]): Promise<string | undefined> {
    const found = files.map(async ([way, digest]) => {
      const stats = statOf(local(way));
      return stats?.isFile() && (await standings.digests.of(local(way), stats)) === digest ? undefined : way;
    });
    return (await Promise.all(found)).find(Boolean);
  }
  const changed = await firstChanged(manifest.inputs);
  if (changed) {
    const note = `${changed} is not as it was exported, so the results that came with the study don’t count as its own.`;
    return { submission: null, note };
  }
  const { text } = await parts.files.read(file);
  const today = await standings.casesIn(file, text);
  const faults = await Promise.all(
    manifest.runs.map(({ files }) => firstChanged(files.map((each) => [each.path, each.digest]))),
  );
  // The same files can give other rows here, as when a file has been put among those that a pattern matches.
  const runs = manifest.runs.filter(
    ({ index, key }, place) => !faults[place] && today.cases[index]?.key.toLowerCase() === key,
  );
  const lost = manifest.runs.length - runs.length;
  const note = lost
    ? `${plural(lost, 'case counts', 'cases count')} as not run, since ${faults.find(Boolean) ?? 'its row'} is not as it was exported.`
    : undefined;
  if (!runs.length) return { submission: null, note };

  standings.digests.save();
  const results = new Set(manifest.runs.flatMap(({ files }) => files.map(({ path }) => keyOf(local(path)))));
  const choices = { jobs: runs.map(({ index }) => index), numbers: runs.map(({ numbers }) => numbers) };
  const view = new InputView();
  const sourceOf = (path: string): string | undefined => (results.has(keyOf(path)) ? undefined : view.fileToSend(path));
  const find = async (needs: Need[]): ReturnType<typeof findFacts> => view.filter(await findFacts(needs, parts.files));
  const { plan } = await withFacts(today.world, (known) => makePlan(text, known, { ...choices, sourceOf }), find);
  const recording = await recordPlan(today, plan, choices.numbers, standings.digests);
  await recording.during(Promise.resolve());

  const intent: Intent = {
    token: randomUUID(),
    file,
    connection: { kind: 'local', name: 'From an exported study' },
    choices: { force: false, allowCommands: false, results: 'left-out', ...choices, isImported: true },
    resubmits: null,
    root: '',
  };
  const ledger = new Ledger(database);
  const store = database.transaction(() => {
    // Another process may have got here first.
    if (standings.records.store.submissionsOf(file).length) return null;
    const id = history.submissions.add(intent, text, plan);
    history.jobs.add(id, plan);
    history.reruns.add(
      id,
      file,
      runs.map(({ index }) => ({ key: today.cases[index]!.key })),
    );
    standings.records.store.save(id, recording);
    history.submissions.setClusters(id, clustersOf(runs));
    history.jobs.advance(id, new Map(runs.entries()), (_, { progress }) => progress);
    for (const [proc, { files, cluster }] of runs.entries()) {
      history.jobs.markFetched(id, proc);
      const job = landed(plan.jobs[proc]!, { cluster, root: intent.root });
      for (const { deck, digest: version, ...ways } of files) {
        const [home, path] = [local(ways.home), local(ways.path)];
        const origin = deck === undefined ? originOf(job, home) : `${DECKS}${proc}/${deck}`;
        // Perch moves a run's files aside, so one of the user's own must never pass for such a file.
        if (!origin || ![home, path].every((each) => isInside(dirname(file), each, platform) || originOf(job, each)))
          continue;
        const place = {
          home,
          path,
          stamp: stampOf(lstatSync(path)),
          fate: home === path ? 'home' : 'shared-name',
        } as const;
        ledger.record({ submission: id, proc, origin, version, ...place, original: null, movedBy: null });
      }
    }
    new Clearings(database, id).setDone(true);
    move(database, id, 'accepted');
    move(database, id, 'all home');
    return id;
  });
  const submission = store.immediate();
  return { submission, note };
}
