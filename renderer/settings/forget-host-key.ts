import { addressInWords, type Connection } from '../../core/connection.ts';
import type { Failure } from '../../core/errors.ts';
import { perch } from '../state/bridge.ts';
import { notices } from '../state/notices.svelte.ts';
import { questions } from '../state/question.svelte.ts';

/** Of the access point or a jump host. `refusal` narrows it to the key that has changed. True if one was forgotten. */
export async function forgetHostKey(connection: Connection, refusal?: Failure): Promise<boolean> {
  const trusted = [];
  for (const address of (await perch.serversOf(connection)).toReversed()) {
    const key = await perch.trustedHostKey(address);
    if (key && (refusal?.detail?.includes(key.fingerprint) ?? true)) {
      trusted.push({ address, server: addressInWords(address), ...key });
    }
  }
  const only = trusted.length === 1 ? trusted[0] : undefined;
  if (!trusted.length) {
    notices.show(`Perch keeps no host key for ${connection.name}. It leaves those in known_hosts alone.`, 'info');
    return false;
  }
  const answers = only ? ['Forget'] : trusted.map(({ server }) => `Forget ${server}`);
  const answer = await questions.ask({
    title: only ? `Forget the host key of ${only.server}?` : 'Forget which host key?',
    text: 'Do this only if its administrator says that the key has changed. Perch will ask you to confirm the new one. Trusted now:',
    lines: trusted.map(({ server, fingerprint }) => (only ? fingerprint : `${server}: ${fingerprint}`)),
    answers,
  });
  if (answer) await perch.forgetHostKey(trusted[answers.indexOf(answer)]!.address);
  return answer !== undefined;
}
