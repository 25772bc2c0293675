import { PerchError } from '../../core/errors.ts';
import { addressInWords, parseSshAddress, SSH_PORT } from '../../core/connection.ts';
import { readCall, wrongCall, type Result } from './subcommand.ts';
import { withEngine } from './with-engine.ts';

export async function run(args: string[]): Promise<Result> {
  const [text = ''] = readCall(args, ['HOST'], {}).positionals;
  const given = parseSshAddress(text);
  if (!given) throw wrongCall(`Write the server as HOST or HOST:PORT, not "${text}".`);
  return withEngine({}, async ({ calls }) => {
    const alias = (await calls.configuredHosts()).find(({ alias }) => alias === given.host);
    const literal = { host: given.host, port: given.port ?? SSH_PORT };
    const meant = alias && { host: alias.hostName, port: given.port ?? alias.port ?? SSH_PORT };
    for (const address of meant ? [literal, meant] : [literal]) {
      const key = await calls.trustedHostKey(address);
      if (!key) continue;
      await calls.forgetHostKey(address);
      return {
        json: { ...address, ...key },
        text: `Forgot the host key of ${addressInWords(address)}, ${key.fingerprint}.`,
      };
    }
    const message = `Perch has no host key for ${text}. One in known_hosts is removed with ssh-keygen -R.`;
    throw new PerchError('no-host-key', message);
  });
}
