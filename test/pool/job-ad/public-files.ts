import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { jobFiles } from '../../../core/submit/job-ad/job-files.ts';
import { jobFolder, sharedFolder } from '../../support/testbed.ts';
import { readWithPerch } from './dry-run.ts';

export const samples = process.env.PERCH_SUBMIT_FILES ?? sharedFolder('submit-files');

/** Without what only its author's site has: credentials, and folders of its own at the root. */
function portable(text) {
  return text
    .replace(/^[ \t]*(use_oauth_services|(use_)?x509userproxy|use_scitokens?)\b.*/gim, '')
    .replace(/^([ \t]*(?:executable|initialdir|initial_dir)[ \t]*=[ \t]*)\/(?!bin\/|usr\/bin\/)/gim, '$1');
}

/** Makes the item files, folders, programs and inputs that the file names inside its folder. */
async function makeStandIns(file) {
  const make = (path, content) => {
    if (!path?.startsWith(`${dirname(file)}/`) || path.includes('$$(') || existsSync(path)) return;
    mkdirSync(content === undefined ? path : dirname(path), { recursive: true });
    if (content === undefined) return;
    writeFileSync(path, content);
    chmodSync(path, 0o755);
  };
  const first = await readWithPerch(file);
  const isIncluded = (path) => new RegExp(`include.*:.*${path.split('/').at(-1).replace(/\W/g, '.')}`, 'i');
  for (const [path, text] of first.world.facts.text) {
    if (text === null) make(path, isIncluded(path).test(readFileSync(file, 'utf8')) ? '\n' : '1 2 3 4\n5 6 7 8\n');
  }
  const { expansion, world } = await readWithPerch(file);
  for (let index = 0; index < Math.min(expansion.known, 2000); index++) {
    const { folder, executable, inputs } = jobFiles(expansion.job(index), world);
    make(folder);
    make(executable?.path, '#!/bin/sh\n');
    if (index === 0)
      for (const { path, contentsOnly } of inputs) make(path, contentsOnly ? undefined : 'x'.repeat(3000));
  }
}

/** Each sample in a folder where the pool's condor_submit can read it. */
export async function* publicFiles() {
  for (const name of readdirSync(samples).filter((one) => !/\.(md|json|tsv)$|^LICENSE/.test(one))) {
    const file = join(jobFolder({ 'job.sub': portable(readFileSync(join(samples, name), 'utf8')) }), 'job.sub');
    await makeStandIns(file);
    yield { name, file };
  }
}
