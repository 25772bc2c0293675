const EVENT = /^(\d{3}) \((\d+\.\d+)\.000\) \d{4}-.*\n(?:.*\n)*?\.\.\.\n/gm;
const isEventLog = (text) => (text ?? '').search(EVENT) >= 0;

/** Of a log's events, only which jobs were submitted and ended: their times, addresses and order differ by right. */
function withoutDetails(text) {
  const events = [...text.matchAll(EVENT)].filter(([, code]) => code === '000' || code === '005');
  return text.replace(EVENT, '') + events.map(([, code, job]) => `${job.replace(/^0+/, '')} ${code}`).sort();
}

/** Whether two texts differ only where each has its own cluster's number, or that plus a job's. */
function sameButForCluster(plain, perch) {
  const isCluster = (a, b) =>
    a - plain.cluster === b - perch.cluster && a >= plain.cluster && a - plain.cluster < plain.jobs;
  const samePadding = (a, b) => a.length === b.length || (a[0] !== '0' && b[0] !== '0');
  return (first, second) => {
    const [left, right] = [first, second].map((text) => text.split(/(\d+)/));
    const fits = (a, at) => a === right[at] || (at % 2 && isCluster(+a, +right[at]) && samePadding(a, right[at]));
    return left.length === right.length && left.every(fits);
  };
}

const inOctal = (mode) => mode?.toString(8);
const shown = ({ text, link }) => JSON.stringify(link ?? text?.slice(0, 200)) ?? '';

/** How Perch's outcome differs from plain condor_submit's, a line for each difference. */
export function differences({ files }, plain, perch) {
  if (plain.refused || perch.refused) {
    if (plain.refused && perch.refused) return [];
    return [plain.refused ? `only condor_submit refused: ${plain.refused}` : `only Perch refused: ${perch.refused}`];
  }
  const found = perch.error ? [`Perch reported ${perch.error.code}: ${perch.error.message}`] : [];
  const ends = ({ jobs, succeeded, held }) => `${succeeded} of ${jobs} succeeded, held [${Object.keys(held)}]`;
  if (ends(plain) !== ends(perch)) found.push(`jobs: ${ends(plain)}, but with Perch ${ends(perch)}`);

  const same = sameButForCluster(plain, perch);
  // What a result replaces is kept, by design. Only a file that was there before may be in such a folder.
  const wasThere = (name) => Object.values(files).some(({ text }) => text === perch.tree[name].text);
  const isSetAside = (name) => /^job\/Replaced [^/]+\//.test(name) && (name.endsWith('/') || wasThere(name));
  const extra = new Set(Object.keys(perch.tree).filter((name) => !isSetAside(name)));
  for (const [name, file] of Object.entries(plain.tree)) {
    const twin = extra.has(name) ? name : [...extra].find((other) => same(name, other));
    const other = perch.tree[twin];
    extra.delete(twin);
    if (!other) {
      found.push(`missing: ${name} ${shown(file)}`);
      continue;
    }
    const [a, b] = [file, other].map(({ text = '', link }) => link ?? withoutDetails(text));
    if (!same(a, b) || !file.link !== !other.link) found.push(`bytes: ${name} ${shown(file)}, not ${shown(other)}`);
    if (file.mode !== other.mode) found.push(`mode: ${name} ${inOctal(file.mode)}, not ${inOctal(other.mode)}`);
  }
  return [...found, ...[...extra].map((name) => `extra: ${name} ${shown(perch.tree[name])}`)];
}

/** What a way did, for a person to read: how its jobs ended, and the files that it made or changed. */
export function inWords({ files }, { refused, jobs, succeeded, held = {}, tree }) {
  const before = new Map(Object.entries(files).map(([name, file]) => [`job/${name}`.replace('job/../', ''), file]));
  const isOld = (name, { text }) =>
    name.endsWith('/')
      ? before.keys().some((each) => each.startsWith(name))
      : before.has(name) && (before.get(name).text ?? text) === text;
  const made = Object.entries(tree).filter(([name, file]) => !isOld(name, file));
  return [
    refused ? `refused: ${refused}` : `${succeeded} of ${jobs} succeeded`,
    ...Object.entries(held).map(([job, reason]) => `held ${job}: ${reason.replace(/\s+/g, ' ')}`),
    ...made.map(([name, file]) => `${inOctal(file.mode)} ${name} ${isEventLog(file.text) ? '(log)' : shown(file)}`),
  ];
}
