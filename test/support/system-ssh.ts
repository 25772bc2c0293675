import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { jobFolder } from './testbed.ts';

const usualPath = process.env.PATH;

/** Has the system's real ssh read these lines, in place of the configuration and known hosts of whoever runs the tests. */
export function configureSsh(lines) {
  const ssh = execFileSync('which', ['ssh'], { encoding: 'utf8', env: { PATH: usualPath } }).trim();
  const folder = jobFolder({ ssh: `#!/bin/sh\nexec ${ssh} -F "\${0%/*}/config" "$@"\n` });
  const own = [`UserKnownHostsFile ${folder}/known_hosts`, 'IdentityAgent none', `IdentityFile ${folder}/none`];
  writeFileSync(`${folder}/config`, [...own, ...lines].join('\n'));
  process.env.PATH = `${folder}:${usualPath}`;
}
