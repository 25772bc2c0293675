// Real jobs say whether the order, insisting and avoiding are what Perch claims.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { setAvoid, setInsist } from '../../core/forms/machines/insist.ts';
import { Matcher } from '../../core/pool/match/matcher.ts';
import { negotiatorOf } from '../../core/pool/match/negotiator.ts';
import { shortName } from '../../core/pool/match/preference-words.ts';
import { preference } from '../../core/pool/match/preference.ts';
import { readSnapshot } from '../../core/pool/match/snapshot.ts';
import { startSession } from '../../electron/engine/condor/session.ts';
import { LocalTransport } from '../../electron/engine/transport/local.ts';
import { edited, jobOf, jobText } from '../support/matching.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';

const anywhere = 'requirements = OpSys =!= undefined && Arch =!= undefined';
const windows = 'requirements = OpSys == "WINDOWS"';
const job = (lines) => jobText(`transfer_executable = false\nrequest_memory = 128\nlog = job.log\n${lines}`);

describe.skipIf(noPool)('where jobs land', { timeout: 240_000 }, () => {
  const clusters = [];
  const condor = async (tool, args, cwd) => (await promisify(execFile)(join(testbed.bin, tool), args, { cwd })).stdout;
  const connect = () => startSession({ kind: 'local', name: 'here', condorFolder: testbed.bin }, new LocalTransport());
  let config;

  beforeAll(async () => {
    ({ config } = (await connect()).submitter);
  });
  afterAll(() => condor('condor_rm', clusters).catch(() => {}));

  async function foresee(text) {
    const snapshot = await readSnapshot([await condor('condor_status', ['-long'])]);
    const matcher = new Matcher(snapshot, jobOf(text).ad, { now: 1_800_000_000 });
    return preference(snapshot, { config }, { matcher });
  }

  /** The machine of each start, and the seconds since the event that left the job idle. */
  async function run(text) {
    const folder = jobFolder();
    writeFileSync(join(folder, 'job.sub'), text);
    clusters.push((await condor('condor_submit', ['-terse', 'job.sub'], folder)).split('.')[0]);
    await condor('condor_wait', ['-wait', '120', 'job.log'], folder);
    const log = readFileSync(join(folder, 'job.log'), 'utf8');
    const at = (code) => Date.parse(new RegExp(`^${code} \\S+ (\\S+ \\S+)`, 'm').exec(log)[1]) / 1000;
    return { machines: log.match(/(?<=SlotName: \S+@)[\w-]+/g), waited: at('001') - at('000') };
  }

  /** Whether a job that is not one of these has held a slot since then. */
  async function hadRivals(since) {
    const wasRunning = `JobStatus == 2 || (NumShadowStarts > 0 && EnteredCurrentStatus >= ${since})`;
    const asked = ['-constraint', `(${wasRunning}) && !member(ClusterId, {${clusters}})`, '-af', 'ClusterId'];
    const queued = await condor('condor_q', ['-allusers', ...asked]);
    return Boolean(queued || (await condor('condor_history', ['-scanlimit', '100', ...asked])));
  }

  /** Looks, then submits. A miss is tried again only if other jobs changed the pool in between. */
  async function trial(text, triesLeft = 3) {
    // A finished job's claim could be reused, and its slot stays in the collector for a moment.
    const leftOver = `DynamicSlot && (JobId is undefined || member(int(JobId), {${clusters}}))`;
    const claims = () => condor('condor_status', ['-constraint', leftOver, '-af', 'Name']);
    await expect.poll(claims, { timeout: 60_000, interval: 500 }).toBe('');
    const since = Math.floor(Date.now() / 1000) - 10;
    const foreseen = await foresee(text);
    const [machine] = (await run(text)).machines;
    const listed = foreseen.picked.map(shortName);
    const isSpoilt = machine !== listed[0] && triesLeft > 0 && (await hadRivals(since));
    return isSpoilt ? trial(text, triesLeft - 1) : { foreseen, listed, machine };
  }

  test("the negotiator's own settings are read", () => {
    expect(negotiatorOf(config)).toMatchObject({ isRead: true, picksSmallest: true, displaces: true });
  });

  test("a site's template keeps its submit macros", async ({ onTestFinished }) => {
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('_CONDOR_SUBMIT_TEMPLATE_NAMES', 'Big');
    vi.stubEnv('_CONDOR_SUBMIT_TEMPLATE_Big', 'output = $(1).$(Process)');
    expect((await connect()).submitter.config.SUBMIT_TEMPLATE_BIG).toBe('output = $(1).$(Process)');
  });

  test.each([
    ['any machine', anywhere],
    ['two cores', `${anywhere}\nrequest_cpus = 2\nrank = Cpus`],
    ['20 GB', `${anywhere}\nrequest_memory = 20 GB\nrank = KFlops`],
  ])('on the machine listed first: %s', async (_, lines) => {
    const { listed, machine } = await trial(job(lines));
    expect(machine).toBe(listed[0]);
  });

  test('imagetool goes to the machine that prefers it, against its own rank', async () => {
    const { foreseen, listed, machine } = await trial(job(`${anywhere}\narguments = imagetool --fast\nrank = -Memory`));
    expect([listed[0], foreseen.picked[0].prefersJob, machine]).toEqual(['ws-02', true, 'ws-02']);
  });

  test('insisting gets ws-02, where rank = Memory alone does not', async () => {
    // A job on ws-02 would leave it with fewer cores than ws-01, and so make it the pool's own choice.
    const cores = () => condor('condor_status', ['slot1@ws-02.example.test', '-af', 'Cpus']);
    await expect.poll(cores, { timeout: 120_000, interval: 500 }).toBe('4\n');
    const text = job(`${windows}\nrank = Memory`);
    const { foreseen, machine } = await trial(text);
    expect([shortName(foreseen.liked[0]), foreseen.pickIsAmongBest, machine]).toEqual(['ws-02', false, 'ws-01']);
    const insisting = edited(text, (doc) => setInsist(doc, { wish: foreseen.wish, seconds: 600 }));
    expect((await run(insisting)).machines).toEqual(['ws-02']);
  });

  test.concurrent('an impossible wish lapses', async () => {
    const wish = 'TARGET.TotalSlotMemory >= 9000000';
    const { waited } = await run(edited(job(anywhere), (doc) => setInsist(doc, { wish, seconds: 10 })));
    expect(waited).toBeGreaterThanOrEqual(10);
  });

  const failing = (lines, seconds) =>
    edited(job(`${lines}\nexecutable = /bin/false\nmax_retries = 2`), (doc) => setAvoid(doc, seconds));

  test.concurrent('each retry avoids the machine that just failed', async () => {
    const { machines } = await run(failing(windows, 600));
    expect(machines).toEqual(machines[0] === 'ws-01' ? ['ws-01', 'ws-02', 'ws-01'] : ['ws-02', 'ws-01', 'ws-02']);
  });

  test.concurrent('a job that has only one machine still gets its retries', async () => {
    const { machines } = await run(failing('requirements = Machine == "node-01.example.test"', 3));
    expect(machines).toEqual(['node-01', 'node-01', 'node-01']);
  });
});
