import { createEngine } from '../../electron/engine/engine.ts';
import { localConnection, sshConnection, testHost } from './host.ts';

export { localConnection, sshConnection };

/** A real engine with the test pool's two connections saved. It takes the options of `testHost`. Close it after use. */
export async function testEngine(options) {
  const host = testHost(options);
  const engine = await createEngine(host);
  for (const connection of [sshConnection, localConnection]) {
    if (connection && !engine.connections.find(connection.name)) engine.connections.save(connection);
  }
  return { ...engine, host, home: host.home, prompts: host.prompts, events: host.events };
}
