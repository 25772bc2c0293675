// Everything that grows with the pool or the sweep runs here, off the window's thread.
import { createBirpc } from 'birpc';
import { analyze, jobValues } from '../../core/analysis/analyze.ts';
import { Matcher, type MatchedJob } from '../../core/pool/match/matcher.ts';
import { poolQueries } from '../../core/analysis/pool-queries.ts';
import { readSnapshot, type Snapshot } from '../../core/pool/match/snapshot.ts';
import { summarize } from '../../core/pool/match/summary.ts';
import { whatHappens } from '../../core/policy/outcome-table.ts';
import { siteEffects } from '../../core/pool/site/queued-job.ts';
import { tryRules } from '../../core/admin/routing/try.ts';
import { addFacts, noFacts, withFacts, type Facts, type Need, type World } from '../../core/submit/world.ts';
import type { WindowSide, WorkerSide } from './client.ts';

let loading: Promise<Snapshot> = readSnapshot([]);
let disk = { epoch: 0, facts: noFacts() };

interface Analysed {
  text: string;
  world: World;
  job?: MatchedJob;
}

/** Each document as it was last analysed, the latest last. */
const analysed = new Map<string | undefined, Analysed>();

function about<Value>(id: string, answer: (latest: Analysed) => Value): Value | undefined {
  const latest = analysed.get(id);
  return latest && answer(latest);
}

async function download(url: string, isSample: boolean): Promise<Snapshot> {
  const { ok, body } = await fetch(url);
  if (!ok || !body) throw new Error('The saved list of machines is gone. Press F5 to fetch it again.');
  return { ...(await readSnapshot(body.pipeThrough(new TextDecoderStream()))), isSample };
}

async function findFacts(needs: Need[]): Promise<Facts> {
  const found = await window.findFacts(needs);
  disk.facts = addFacts(disk.facts, found);
  return found;
}

/** A query can come between a new snapshot and the analysis that follows it. */
function against(snapshot: Snapshot, { matcher, jobAd }: MatchedJob): MatchedJob {
  return { jobAd, matcher: matcher.snapshot === snapshot ? matcher : new Matcher(snapshot, jobAd.ad, matcher.options) };
}

const window = createBirpc<WindowSide, WorkerSide>(
  {
    async loadPool(url, isSample) {
      loading = download(url, isSample);
      // Hidden tabs would keep the old snapshot alive. They are analysed again when they are shown.
      for (const each of [...analysed.values()].slice(0, -1)) each.job = undefined;
      return summarize(await loading);
    },
    async analyze(id, { text, world, diskEpoch }) {
      if (diskEpoch !== disk.epoch) disk = { epoch: diskEpoch, facts: noFacts() };
      const snapshot = await loading.catch(() => undefined);
      let job: MatchedJob | undefined;
      const work = (known: World): ReturnType<typeof analyze> =>
        analyze(text, known, snapshot, (matched) => (job = matched));
      const analysis = await withFacts({ ...world, facts: disk.facts }, work, findFacts);
      analysed.delete(id);
      analysed.set(id, { text, world: { ...world, facts: disk.facts }, job });
      return analysis;
    },
    forget: async (id) => void analysed.delete(id),
    jobValues: async (id, index) => about(id, ({ text, world }) => jobValues(text, world, index)),
    siteEffects: async (id, index) => about(id, ({ text, world }) => siteEffects(text, world, index)),
    whatHappens: async (id, added) => about(id, ({ text, world }) => whatHappens(text, world, added)) ?? [],
    async tryRules(id, request) {
      const snapshot = await loading.catch(() => undefined);
      return about(id, (latest) => tryRules(request, latest, snapshot));
    },
    async query(name, payload, id) {
      const snapshot = await loading;
      const query: (snapshot: Snapshot, payload: never, job?: MatchedJob) => unknown = poolQueries[name];
      const job = analysed.get(id)?.job;
      return query(snapshot, payload as never, job && against(snapshot, job));
    },
  },
  {
    post: (message) => postMessage(message),
    on: (listener) => addEventListener('message', ({ data }) => listener(data)),
    timeout: -1,
  },
);
