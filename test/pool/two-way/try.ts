// Runs one job both ways and prints what differs. Needs the test pool and `npm run build`.
// Usage: node test/pool/two-way/try.ts FOLDER/job.sub | CASES.txt [NAME...] [--local]
import { basename, dirname, resolve } from 'node:path';
import { readCases } from './cases.ts';
import { differences, inWords } from './compare.ts';
import { check, runPerch, runPlain, treeOf } from './ways.ts';

const [path, ...words] = process.argv.slice(2);
const way = words.includes('--local') ? 'local' : 'ssh';
const names = words.filter((word) => word !== '--local');
const jobs = path.endsWith('.txt')
  ? readCases(path).filter(({ name }) => !names.length || names.includes(name))
  : [{ name: path, file: basename(path), files: treeOf(resolve(dirname(path))) }];

async function work() {
  for (let job = jobs.shift(); job; job = jobs.shift()) {
    const [said, plain, perch] = await Promise.all([check(job, way), runPlain(job), runPerch(job, way)]);
    const found = differences(job, plain, perch);
    const lines = [
      ...said.map(({ severity, rule, message }) => `check: ${severity} ${rule}: ${message}`),
      ...inWords(job, plain).map((line) => `plain: ${line}`),
      ...(found.length ? [...inWords(job, perch).map((line) => `perch: ${line}`), ...found] : []),
    ];
    console.log([`${job.name}: ${found.length ? 'DIFFERS' : 'agrees'}`, ...lines].join('\n  '));
    if (found.length) process.exitCode = 1;
  }
}
await Promise.all([work(), work(), work()]);
