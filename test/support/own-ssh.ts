// Keeps tests, and all that they start, from the keys, config, known hosts, agent and site file of whoever runs them.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folder = mkdtempSync(join(tmpdir(), 'perch-ssh-'));
process.env.PERCH_SSH_FOLDER = folder;
process.env.PERCH_SITE_FILE = join(folder, 'site.yaml');
delete process.env.SSH_AUTH_SOCK;
process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
