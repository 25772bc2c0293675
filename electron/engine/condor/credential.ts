import { PerchError } from '../../../core/errors.ts';
import { cancelled, NOT_STARTED } from '../transport/failures.ts';
import { TRIES, type Ask } from '../transport/ssh/secrets.ts';
import type { Session } from './session.ts';

/** `-i -` reads the password from standard input, where no list of processes or log shows it. */
const ADD_PASSWORD = ['add-pwd', '-i', '-'];

/** Does `condor_store_cred add` for the user. Perch keeps no copy of the password. */
export async function storeCredential(session: Session, ask: Ask): Promise<void> {
  const { place, submitter } = session;
  const title = `Windows password of ${submitter.owner}`;
  const byHand = `run “condor_store_cred add” in a command prompt on ${place}`;

  for (let tries = 0; tries < TRIES; tries++) {
    const answer = await ask({ kind: 'secret', title, label: 'Password', retry: tries > 0, canRemember: false });
    if (!answer) throw cancelled();
    if (!answer.text) continue;
    const options = { stdin: answer.text, expect: [0, 1, NOT_STARTED] };
    const { status, stdout, stderr } = await session.condor('condor_store_cred', ADD_PASSWORD, options);
    if (status === 0) return;
    const said = `${stdout}${stderr}`.trim();
    if (said.includes('bad password')) continue;
    const message = `HTCondor did not store the password. Show the pool’s administrator the details, or ${byHand}.`;
    throw new PerchError('credential-refused', message, said);
  }
  const message = `Windows did not accept that password. It must be your account’s password, not a PIN. If it holds accents or signs such as £, ${byHand}.`;
  throw new PerchError('wrong-password', message);
}
