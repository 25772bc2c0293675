import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { printExpression } from '../../../core/classad/print.ts';
import { readAds } from '../../../core/classad/read-ads.ts';
import { conjuncts, withoutParentheses } from '../../../core/classad/shape.ts';
import { readSettings } from '../../../core/pool/settings.ts';
import { applyTransforms } from '../../../core/pool/transforms/apply.ts';
import { readTransforms } from '../../../core/pool/transforms/read.ts';
import { varyingAttributes } from '../../../core/pool/transforms/working-ad.ts';
import { withSiteConfig } from '../../support/site.ts';
import { jobFolder, noPool, poolCommand } from '../../support/testbed.ts';
import { readWithPerch } from '../job-ad/dry-run.ts';
import { randomRules, ruleSet } from './random-rules.ts';

const SEED = Number(process.env.PERCH_SEED ?? 1);
const RANDOM_SETS = Number(process.env.PERCH_RULE_SETS ?? 40);
const JOBS = 3;

/** Rules that the scheduler trips over, or reads otherwise than they look. */
const oddRules = [
  'SET ZzNew',
  'SET ZzNew=1',
  'PUT ZzNew 1',
  'SET MY.ZzNew 1',
  'if ZzCount > 100\nSET ZzNew 1\nendif',
  'if ZzCount\nSET ZzNew 1\nendif',
  'if true\nSET ZzNew 1',
  'error : not here',
  'warning : careful\nSET ZzNew 1',
  'UNIVERSE grid\nNAME other\nSET ZzNew 1\nTRANSFORM\nSET ZzMark 2\nTRANSFORM 1\nSET ZzOther 3',
  'SET ProcId 9\nEVALSET ZzNew ProcId\nSET ZzMark, 2\nCOPY ZzCount 9lives\nDELETE /(/',
  '+ZzCount = 8\nSET ZzNew $(MY.ZzCount)\nlong @=x\n1 +\n2\n@x\nSET ZzMark $(long)',
  'SET ZzNew 1 + \\\n  2\nEVALSET ZzMark [ a = 1 ]\nEVALSET ZzOther 1 / 0\nEVALSET ZzSum 1.0 / 3',
];

const submitFile = (set, isLate) => `executable = /bin/true
transfer_executable = false
requirements = TARGET.ZzNowhere
request_memory = $(memory)
+ZzSet = ${set}
+ZzCount = 2
+ZzWord = "red"
+ZzSum = ZzCount+1
+ZzRow = $(Process)
${isLate ? `max_materialize = ${JOBS}` : ''}
queue memory in 100, 200, 300
`;

function compared(ad) {
  const names = ad.names().filter((name) => /^(Zz|RequestMemory$|ProcId$)/i.test(name));
  const terms = conjuncts(ad.get('requirements')).map((term) => printExpression(withoutParentheses(term)));
  return {
    ...Object.fromEntries(names.map((name) => [name.toLowerCase(), printExpression(ad.get(name.toLowerCase()))])),
    requirements: terms.filter((term) => term.includes('Zz')),
  };
}

async function predict(file, transforms) {
  const { made, jobs, world } = await readWithPerch(file);
  const ads = made.map(({ ad }) => ad);
  const varying = varyingAttributes(jobs[0], ads[0], world);
  const options = file.endsWith('late.sub') ? { factory: ads[0], varying } : {};
  // The pool's jobs are alice's.
  for (const ad of ads) ad.setValue('Owner', 'alice');
  const results = ads.map((ad) => applyTransforms(transforms, ad, options));
  return results.some(({ failure }) => failure) ? 'refused' : results.map(({ ad }) => compared(ad));
}

/** Submits every file, and gives the queue's ads for each by name. */
async function submitAll(folder) {
  const script = `cd ${folder}; for f in *.sub; do echo $f $(condor_submit -terse -batch-name ${folder} $f 2>/dev/null); done`;
  const mine = `-constraint 'JobBatchName == "${folder}"'`;
  try {
    const lines = poolCommand('ssh', script).trim().split('\n');
    const clusters = lines.map((line) => /^(\S+)(?: (\d+))?/.exec(line).slice(1));
    const expected = JOBS * clusters.filter(([, cluster]) => cluster).length;
    let ads = [];
    for (let tries = 0; tries < 60 && ads.length < expected; tries++) {
      await sleep(500);
      ads = readAds(poolCommand('ssh', `condor_q -long ${mine}`));
    }
    const adsOf = (cluster) =>
      ads.filter((ad) => ad.text('ClusterId') === cluster).sort((a, b) => a.text('ProcId') - b.text('ProcId'));
    return Object.fromEntries(
      clusters.map(([file, cluster]) => [file, cluster ? adsOf(cluster).map(compared) : 'refused']),
    );
  } finally {
    poolCommand('ssh', `condor_rm ${mine} >/dev/null; true`);
  }
}

async function compareWithScheduler(sets, more = '') {
  const config = ['ZZ_SITE = 6', more, ...sets].join('\n');
  const files = sets.flatMap((_, set) =>
    [false, true].map((isLate) => [`${set}-${isLate ? 'late' : 'plain'}.sub`, set, isLate]),
  );
  const folder = jobFolder(Object.fromEntries(files.map(([file, set, isLate]) => [file, submitFile(set, isLate)])));
  const real = await withSiteConfig(config, () => submitAll(folder));
  const transforms = readTransforms(readSettings(config));
  for (const [file, set] of files) {
    expect.soft(await predict(join(folder, file), transforms), `${file}\n${sets[set]}\n`).toEqual(real[file]);
  }
  return Object.values(real);
}

test.skipIf(noPool)(
  'random and odd rule sets give the ads that the scheduler queues, with and without late materialization',
  async () => {
    const sets = [
      ...oddRules.map((body, set) => ruleSet(set, [`REQUIREMENTS ZzSet =?= ${set}\n${body}`])),
      ...Array.from({ length: RANDOM_SETS }, (_, index) => randomRules(SEED * 1000, oddRules.length + index)),
    ];
    const real = await compareWithScheduler(sets);
    expect(real).toContain('refused');
    expect(
      new Set(real.map((ads) => JSON.stringify(ads[0], (key, value) => (key === 'zzset' ? 0 : value)))).size,
    ).toBeGreaterThan(RANDOM_SETS / 2);
  },
  300_000,
);

test.skipIf(noPool)(
  'a site can keep its rules to the cluster',
  async () => {
    const sets = Array.from({ length: 5 }, (_, set) => randomRules(SEED * 2000, set));
    await compareWithScheduler(sets, 'TRANSFORM_FACTORY_AND_JOB_ADS = false');
  },
  120_000,
);
