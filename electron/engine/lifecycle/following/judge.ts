import { basename } from 'node:path';
import picomatch from 'picomatch';
import type { PlannedJob } from '../../../../core/study/plan/plan.ts';
import { isNamed, namesOf } from '../../../../core/study/plan/results.ts';
import { isAbsolute } from '../../../../core/submit/paths.ts';
import { faultOf, type Evidence } from '../../../../core/study/success/judge.ts';
import { commit, type Context } from '../step/context.ts';
import { listMirror } from '../results/returned.ts';
import { transferAll } from '../../transport/transport.ts';
import { decoded } from '../../workspace/encodings.ts';

async function* textOf({ session, lease }: Context, path: string): AsyncIterable<string> {
  for await (const text of decoded(session.transport.read(path, 0))) {
    lease.signal.throwIfAborted();
    yield text;
  }
}

/** It is read on the access point, where a file can only be this run's own, whether or not it is ever fetched. */
function evidenceOf(context: Context, job: PlannedJob, commands: Record<string, string>): Evidence {
  const { transport } = context.session;
  const valueOf = (name: string): string => job.values[name] ?? commands[name] ?? '';
  const onSharedStorage = (name: string): string => {
    const path = isAbsolute(name) ? name : `${valueOf('initialdir')}/${name}`;
    return isAbsolute(path) ? path : `${context.record.root}/${path}`;
  };

  async function pathsOf(pattern: string | undefined): Promise<string[]> {
    const name = pattern?.replaceAll('\\', '/').replace(/^\.\//, '');
    if (!job.mirror) return (name ? [name] : ['output', 'error'].map(valueOf)).map(onSharedStorage);
    // Only * and ? are special, since results have names like "run [2] (final).dat".
    const matches = name && picomatch(name.replace(/[^\w*?/.\s\u0080-\uffff-]/g, '\\$&'), { nocase: true, dot: true });
    const found = (await listMirror(context, job)).filter(({ staged, home }) => {
      const isStream = isNamed(job.stdout, staged) || isNamed(job.stderr, staged);
      return matches
        ? [...namesOf(job, staged), ...(isStream ? [basename(home.to)] : [])].some((each) => matches(each))
        : isStream;
    });
    return found.map(({ file }) => file.path);
  }

  async function filesOf(pattern: string | undefined): Promise<{ path: string; bytes: number }[]> {
    const files: { path: string; bytes: number }[] = [];
    await transferAll(await pathsOf(pattern), async (path) => {
      const entry = await transport.stat(path);
      if (entry?.kind === 'file') files.push({ path, bytes: entry.bytes });
    });
    return files;
  }

  return {
    sizesOf: async (pattern) => (await filesOf(pattern)).map(({ bytes }) => bytes),
    textsOf: async (pattern) => (await filesOf(pattern)).map(({ path }) => textOf(context, path)),
  };
}

/** Holds jobs that have exited well to the user's own rules. It comes before fetching, so a crash can't skip it. */
export async function judgeJobs(context: Context): Promise<void> {
  const { jobs, submissions, record } = context;
  const due = jobs
    .unfetched(record.id)
    .filter(({ plan, progress }) => plan.success && progress.state === 'succeeded' && !progress.isJudged);
  if (!due.length) return;
  const commands = submissions.commands(record.id);
  const faults = new Map<number, string | undefined>();
  await transferAll(due, async ({ proc, plan }) => {
    faults.set(proc, await faultOf(plan.success!, evidenceOf(context, plan, commands)));
  });
  commit(context, () =>
    jobs.advance(record.id, faults, (job, failedBecause) =>
      job.isJudged ? job : { ...job, isJudged: true, failedBecause, state: failedBecause ? 'failed' : 'succeeded' },
    ),
  );
}
