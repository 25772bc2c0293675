import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseExpression } from '../../../core/classad/parse.ts';
import { printExpression } from '../../../core/classad/print.ts';
import { readAds } from '../../../core/classad/read-ads.ts';
import { conjuncts, withoutParentheses } from '../../../core/classad/shape.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { expandSubmit } from '../../../core/submit/jobs/expand.ts';
import { withFacts } from '../../../core/submit/world.ts';
import { makeJobAds } from '../../../core/submit/job-ad/job-ad.ts';
import { findFacts } from '../../../electron/engine/workspace/facts.ts';
import { worldFor } from '../../../electron/engine/workspace/world.ts';
import { jobFolder, testbed } from '../../support/testbed.ts';

const JOBS_COMPARED = 25;

/** Another version's condor_submit, which needs no pool for a dry run. */
const otherTool = process.env.PERCH_CONDOR_SUBMIT;

const environment = { PATH: '/usr/bin:/bin', HOME: '/home/alice', USER: 'alice', LOGNAME: 'alice' };

export function dryRun(file, settings = {}) {
  const config = Object.fromEntries(Object.entries(settings).map(([name, value]) => [`_CONDOR_${name}`, value]));
  const tool = otherTool ?? join(testbed.bin, 'condor_submit');
  const env = { ...environment, ...config, CONDOR_CONFIG: 'ONLY_ENV' };
  const options = { cwd: dirname(file), env, encoding: 'utf8', maxBuffer: 2 ** 29 };
  const { status, stdout, stderr } = spawnSync(tool, ['-dry-run:full', '-', file], options);
  const counts = [...stdout.matchAll(/(\d+) job\(s\) dry-run to cluster/g)].map((match) => Number(match[1]));
  const blocks = stdout.split('\n\n').filter((block) => /^ProcId = /m.test(block));
  return {
    refusal: status === 0 ? undefined : stderr.trim() || 'It crashed.',
    // Late materialization prints no ads, and the summary counts a whole parallel cluster as one job.
    count: blocks.length || counts.reduce((sum, count) => sum + count, 0),
    ads: readAds(blocks.slice(0, JOBS_COMPARED).join('\n\n') + '\n'),
  };
}

let stockSubmitter;

function submitterWith(settings) {
  if (!stockSubmitter) {
    const folder = jobFolder({ 'job.sub': 'executable = /bin/true\naccounting_group = a\ncron_hour = 1\nqueue\n' });
    const [ad] = dryRun(join(folder, 'job.sub')).ads;
    const text = (name) => JSON.parse(ad.text(name));
    const [, arch, opSys] = /Arch == "(\w+)".*OpSys == "(\w+)"/.exec(ad.text('Requirements'));
    const config = { FILESYSTEM_DOMAIN: text('FileSystemDomain'), SCHEDD_INTERVAL: ad.text('ScheddInterval') };
    stockSubmitter = {
      opSys,
      arch,
      owner: text('AcctGroupUser'),
      version: text('CondorVersion').split(' ')[1],
      config,
    };
  }
  return { ...stockSubmitter, config: { ...stockSubmitter.config, ...settings } };
}

/** What condor_submit sees: its own environment and, outside the shared folder, the pool's own files. */
async function findAsPool(needs) {
  const inPool = ({ kind, name }) =>
    otherTool || kind === 'env' || name.startsWith(testbed.work) ? name : join(testbed.root, name);
  const facts = await findFacts(needs.map((need) => ({ ...need, name: inPool(need) })));
  for (const need of needs) {
    const answer = need.kind === 'env' ? environment[need.name] : facts[need.kind].get(inPool(need));
    facts[need.kind].set(need.name, answer ?? null);
  }
  return facts;
}

export function readWithPerch(file, settings = {}) {
  const document = parseDocument(readFileSync(file, 'utf8'));
  const read = (world) => {
    const expansion = expandSubmit(document, world);
    const jobs = Array.from({ length: Math.min(expansion.known, JOBS_COMPARED) }, (_, index) => expansion.job(index));
    const made = makeJobAds(jobs, world);
    const all = (field) => [expansion, ...made].flatMap((part) => part[field]);
    const errors = all('diagnostics').filter(({ severity }) => severity === 'error');
    return { world, expansion, jobs, made, errors, needs: all('needs') };
  };
  return withFacts(worldFor(file, submitterWith(settings)), read, findAsPool);
}

/** Set by the schedd, the clock or the build. */
const notCompared = /^(Owner|User|QDate|EnteredCurrentStatus|ClusterId|CondorVersion|CondorPlatform|JobSubmitFile)$/i;

/** What Perch leaves out of its ad because no match, policy or check reads it. */
const notModelled = /^(VMPARAM_|JobVMVNC|JobVM_MAC|Transform|(Retry|Next|Max)Request|ContainerImageFullPath|EC2|_x_)/i;

const paths = /^(Cmd|Iwd|UserLog|DAGManNodesLog|OutputDirectory)$/i;

/** The same for the same terms of `&&` in any order, and for the same path however it is spelled. */
function meaning(name, text) {
  const parsed = text === undefined ? undefined : parseExpression(text);
  if (!parsed?.ok) return text;
  const { expr } = parsed;
  if (paths.test(name) && /^\//.test(expr.value)) return resolve(expr.value.replaceAll('\\', '/'));
  const terms = conjuncts(expr).map((term) => printExpression(withoutParentheses(term)));
  return terms.sort().join(' && ');
}

function adDifferences(job, ours, theirs) {
  const names = new Map([...ours.names(), ...theirs.names()].map((name) => [name.toLowerCase(), name]));
  return [...names.values()].flatMap((name) => {
    if (notCompared.test(name) || (notModelled.test(name) && !ours.has(name))) return [];
    if (/^Env/i.test(name) && job.value('getenv')) return [];
    const [own, real] = [ours, theirs].map((ad) => meaning(name, ad.text(name)));
    return own === real ? [] : [`job ${job.index} ${name}: Perch has ${own}, and condor_submit ${real}`];
  });
}

/** Dry-runs a file, unless it runs commands, and lists each way in which Perch reads it otherwise. */
export async function compareWithDryRun(file, { settings = {}, ignoredRules = [] } = {}) {
  const perch = await readWithPerch(file, settings);
  if (perch.expansion.runsCommands.length) return { outcome: 'not run', differences: [] };
  const errors = perch.errors.filter(({ rule }) => !ignoredRules.includes(rule));
  const real = dryRun(file, settings);
  if (real.refusal) return { outcome: 'refused', differences: errors.length ? [] : [`Perch accepts: ${real.refusal}`] };

  const differences = errors.map(({ message }) => `Perch refuses: ${message}`);
  if (perch.expansion.count !== real.count) differences.push(`${perch.expansion.count} jobs, not ${real.count}`);
  const isRandom = /\$RANDOM_|\$\(SUBMIT_TIME\)/i.test(readFileSync(file, 'utf8'));
  for (const [index, ad] of real.ads.entries()) {
    if (differences.length || isRandom) break;
    differences.push(...adDifferences(perch.jobs[index], perch.made[index].ad, ad));
  }
  return { outcome: 'accepted', differences, compared: real.ads.length };
}
