// Opens the guide's study in a window that is connected to the test pool, with a data folder of its own.
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { createEngine } from '../electron/engine/engine.ts';
import { root } from './bundle.ts';
import { start } from './start.ts';
import { describeTestbed, poolCommand, testbedObstacle } from './testbed.ts';

const obstacle = testbedObstacle();
if (obstacle) {
  console.error(`The demo can't run: ${obstacle}. "npm start" opens Perch on its sample pool.`);
  process.exit(1);
}

console.log(poolCommand('up'));
const { host, port, user, keyFile } = describeTestbed();
const home = process.env.PERCH_HOME ?? join(root, '.cache/demo');
const name = 'Test pool';

// The demo leaves the user's own keys, SSH config and agent alone.
process.env.PERCH_SSH_FOLDER = join(home, 'ssh');
process.env.PERCH_SITE_FILE = join(home, 'site.yaml');
delete process.env.SSH_AUTH_SOCK;

const engine = await createEngine({
  home,
  keychain: { available: async () => false, get: async () => undefined, set: async () => {} },
  // The only question is whether to trust the host key, and this pool was started just now.
  ask: async () => ({ text: '', remember: false }),
  emit: () => {},
});
await engine.calls.saveConnection({ connection: { kind: 'ssh', name, host, port, user, keyFile }, replaces: name });
await engine.calls.refreshPool(name);
await engine.calls.remember({ name: 'connection', json: JSON.stringify(name) });
await engine.close();

// A copy, so that results stay out of the checkout. It is kept, as the user may have gone on with it.
const study = join(home, 'cantilever');
if (!existsSync(study)) cpSync(join(root, 'examples/cantilever'), study, { recursive: true });

await start([join(study, 'cantilever.sub'), ...process.argv.slice(2)], { PERCH_HOME: home });
console.log('The test pool is still up. To stop it: test/testbed/pool down');
