// Everything that grows with the pool or the sweep runs here, off the window's thread.
import { createBirpc } from 'birpc';
import { analyze, jobValues } from '../../core/analysis/analyze.ts';
import { Matcher, type MatchedJob } from '../../core/match/matcher.ts';
import { poolQueries } from '../../core/match/queries.ts';
import { readSnapshot, type Snapshot } from '../../core/match/snapshot.ts';
import { summarize } from '../../core/match/summary.ts';
import { whatHappens } from '../../core/policy/outcome-table.ts';
import { siteEffects } from '../../core/site/effects.ts';
import { tryRules } from '../../core/site/routing/try.ts';
import { withFacts } from '../../core/submit/facts-loop.ts';
import { addFacts, noFacts, type Facts, type Need, type World } from '../../core/submit/world.ts';
import type { WindowSide, WorkerSide } from './protocol.ts';

let loading: Promise<Snapshot> = readSnapshot([]);
let disk = { epoch: 0, facts: noFacts() };
let latest: { text: string; world: World; job?: MatchedJob } | undefined;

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
      return summarize(await loading);
    },
    async analyze({ text, world, diskEpoch }) {
      if (diskEpoch !== disk.epoch) disk = { epoch: diskEpoch, facts: noFacts() };
      const snapshot = await loading.catch(() => undefined);
      let job: MatchedJob | undefined;
      const work = (known: World): ReturnType<typeof analyze> =>
        analyze(text, known, snapshot, (matched) => (job = matched));
      const analysis = await withFacts({ ...world, facts: disk.facts }, work, findFacts);
      latest = { text, world: { ...world, facts: disk.facts }, job };
      return analysis;
    },
    jobValues: async (index) => latest && jobValues(latest.text, latest.world, index),
    siteEffects: async (index) => latest && siteEffects(latest.text, latest.world, index),
    whatHappens: async (added) => (latest ? whatHappens(latest.text, latest.world, added) : []),
    tryRules: async (request) => latest && tryRules(request, latest, await loading.catch(() => undefined)),
    async query(name, payload) {
      const snapshot = await loading;
      const query: (snapshot: Snapshot, payload: never, job?: MatchedJob) => unknown = poolQueries[name];
      return query(snapshot, payload as never, latest?.job && against(snapshot, latest.job));
    },
  },
  {
    post: (message) => postMessage(message),
    on: (listener) => addEventListener('message', ({ data }) => listener(data)),
    timeout: -1,
  },
);
