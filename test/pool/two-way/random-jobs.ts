// Seeded jobs that combine the ways in which a submit file names its files. Most are sound, and some are not.
import { randomFraction } from '../../../core/submit/macros/table.ts';
import { jobOf } from './cases.ts';
import { ROOT } from './ways.ts';

/** Given its tag and an ending for names. Each file says which it is and who made it, so that a lost one shows. */
const program = (which) => `echo "$1:stdout ${which}"; echo "$1:stderr" >&2; cat
find . -mindepth 1 ! -name '.*' ! -name '_condor*' ! -path './tmp*' ! -path './var*' -printf '%m %p\\n' | sort
mkdir -p out$2/sub out$2/empty; echo "$1:r" > r$2.txt; echo "$1:key" > key$1.dat; echo "$1:tool" > tool$1.sh
echo "$1:a" > out$2/a$1.txt; echo "$1:b" > out$2/sub/b$1.txt
chmod 600 key$1.dat; chmod 750 tool$1.sh out$2/sub; chmod 640 out$2/a$1.txt
`;

const TAGS = ['$(Process)', '$$([ProcId+1])', '$(Cluster).$(Process)', '$INT(Process,%03d)', '$(Process)$$(OpSys)'];
const INPUTS = { 'in.txt': 'in', 'data/p.txt 600': 'p', 'data/deep/q.txt 755': 'q', 'lib/l.txt': 'l', 'lib/none/': '' };

export function randomJob(seed, index) {
  let draws = 0;
  const fraction = () => randomFraction(seed, index, 'two-way', draws++);
  const pick = (...choices) => choices[Math.floor(fraction() * choices.length)];
  const chance = (odds) => fraction() < odds;
  const some = (odds, items) => items.filter(() => chance(odds));
  /** What would be a mistake, now and then. */
  const slip = (usual, ...mistakes) => (chance(0.06) ? pick(...mistakes) : usual);

  const files = { 'run.sh': program('one'), 'bin/two.sh': program('two'), ...INPUTS, '../side/s.txt': 's' };
  const lines = [];
  const set = (command, value) => value !== undefined && lines.push(`${command} = ${value}`);

  const start = pick(undefined, undefined, 'case', 'runs/$(part)$(Process)', '../side', `${ROOT}/job/case`, 'case/');
  const folders = start?.includes('$')
    ? ['a0', 'a1', 'a2', 'b0', 'b1', 'b2'].map((each) => `runs/${each}`)
    : [start ?? '.'];
  for (const folder of folders) files[`${folder.replace(`${ROOT}/job/`, '').replace(/\/$/, '')}/old/`] = '';
  const home = !start ? '' : start.includes('$') ? '../../' : start === '../side' ? '../job/' : '../';
  const preserves = chance(0.25);
  set('initialdir', start);
  set('preserve_relative_paths', preserves ? 'true' : undefined);

  const from = () => pick(preserves && home ? slip(`${ROOT}/job/`, home) : home, home ? `${ROOT}/job/` : './');
  const inputs = some(0.35, [
    slip('in.txt', 'in.txt/', 'absent.txt'),
    pick('data', 'data/', 'data/p.txt'),
    pick('lib', 'lib/'),
  ]);
  set('transfer_input_files', inputs.map((name) => from() + name).join(', ') || undefined);
  set(
    'input',
    chance(0.25)
      ? pick(`${ROOT}/side/s.txt`, '/dev/null', `${preserves ? slip(`${ROOT}/job/`, home) : home}bin/two.sh`)
      : undefined,
  );

  const tag = `$(part)${pick(...TAGS)}`;
  const isListed = chance(0.65);
  const ending = isListed && chance(0.2) ? '' : tag;
  const place = () =>
    slip(
      pick('', '', './', 'old/', 'new/', 'new//deep/', '../', '../up/', 'old/../', `${ROOT}/side/`),
      `${ROOT}/absent/`,
    );
  const own = () => slip(tag, '');
  set('arguments', `${tag} ${ending}`);
  const output = pick(undefined, '/dev/null', ...Array(6).fill(slip(`${place()}o${own()}.out`, 'old', 'old/')));
  const error = pick(undefined, output, `${place()}e${own()}.err`, `${place()}e${own()}.err`);
  set('output', output);
  set('error', error);
  set('stream_output', output && chance(0.12) ? 'true' : undefined);
  set('log', pick(undefined, '/dev/null', `${place()}${pick('all', '$(Cluster)', '$(part)$(Process)')}.log`));

  const [result, key, out] = [`r${ending}.txt`, `key${tag}.dat`, `out${ending}`];
  const folder = pick(out, out, `${out}/`, `${out}/sub`, `${out}/sub/b${tag}.txt`, `./${out}`);
  const outputs = isListed
    ? [pick(result, `./${result}`), ...some(0.5, [key, `tool${tag}.sh`]), ...some(0.7, [folder])]
    : [];
  const stream = output?.endsWith('.out') ? output : undefined;
  set('transfer_output_files', [...outputs, ...(isListed && stream ? slip([], [stream]) : [])].join(', ') || undefined);

  const target = (name) => slip(`${place()}${name}${own()}.txt`, 'old/', 'old');
  const has = (name) => !isListed || outputs.includes(name);
  const remaps = some(0.35, [
    pick(
      `${slip(result, `./${result}`, `${out}/${result}`)} = ${target('moved')}`,
      `${result} = via; via = ${slip(target('chained'), result)}`,
    ),
    has(key) && `${key} = ${pick('/dev/null', target('secret'))}`,
    outputs.includes(out) &&
      `${slip(out, `${out}/`)} = ${slip(`${place()}kept${own()}${pick('', '/')}`, `${out}/inner`)}`,
    outputs.includes(out) && `${out}/a${tag}.txt = ${target('picked')}`,
    stream && `${stream} = ${target('screen')}`,
  ]).filter(Boolean);
  set('transfer_output_remaps', remaps.length ? `"${remaps.join(pick('; ', ';'))}"` : undefined);

  const queues = pick(
    ['queue'],
    ['queue 2'],
    ['queue v in (x y)'],
    ['queue', 'queue 2'],
    ['queue', 'executable = bin/two.sh\nqueue'],
  );
  const submit = [
    'executable = run.sh',
    ...lines,
    ...queues.map((queue, at) => `part = ${'ab'[at]}\n${queue}`),
    '',
  ].join('\n');

  const isKept = (name) => name && name !== '/dev/null';
  const marks = [
    isKept(output) && 'stdout',
    isKept(error) && 'stderr',
    'r',
    has(key) && !remaps.includes(`${key} = /dev/null`) && 'key',
    has(`tool${tag}.sh`) && 'tool',
    outputs.includes(folder) && !folder.includes('/sub') && 'a',
    outputs.includes(folder) && 'b',
  ].filter(Boolean);
  return { name: `seed ${seed}, job ${index}`, ...jobOf(submit, files), marks };
}

/** Whether a result that the job's file asks for is nowhere in the tree. */
export function losesResults({ marks }, { jobs, tree }) {
  const texts = Object.values(tree).map(({ text }) => text ?? '');
  const makers = (mark) => new Set(texts.join('\n').match(new RegExp(`^[ab][\\w.]+:${mark}\\b`, 'gm')));
  return marks.some((mark) => makers(mark).size < jobs);
}
