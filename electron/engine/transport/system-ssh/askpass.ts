import { execFile } from 'node:child_process';
import { open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Prompt } from '../../../../core/api/connections.ts';

/** ssh runs this for each question. It goes out between NULs on ssh's standard error, and the answer comes by a pipe. */
const SCRIPT = `#!/bin/sh
exec <"$PERCH_ANSWERS"
[ "$SSH_ASKPASS_PROMPT" = none ] && exit
printf '\\0%s\\0' "$1" >&2
IFS= read -r answer && printf '%s\\n' "$answer"
`;

export interface Askpass {
  env: NodeJS.ProcessEnv;
  answer(text: string): Promise<unknown>;
  close(): Promise<void>;
}

/** `folder` must be the user's alone. The answers pass through a named pipe in it, and so never touch a disk. */
export async function startAskpass(folder: string): Promise<Askpass> {
  const [script, answers] = [join(folder, 'askpass'), join(folder, 'answers')];
  await writeFile(script, SCRIPT, { mode: 0o700 });
  await promisify(execFile)('mkfifo', ['-m', '600', answers]);
  const pipe = await open(answers, 'r+');
  return {
    env: { SSH_ASKPASS: script, SSH_ASKPASS_REQUIRE: 'force', PERCH_ANSWERS: answers },
    answer: (text) => pipe.write(`${text.replace(/[\r\n]/g, '')}\n`),
    close: () => pipe.close(),
  };
}

/** One of ssh's questions as one of Perch's. */
export function promptFor(question: string, host: string, retry: boolean): Prompt {
  const [, algorithm, fingerprint] = /^(\S+) key fingerprint is:? (\S+?)\.?$/m.exec(question) ?? [];
  if (algorithm && fingerprint) {
    return { kind: 'host-key', host: /host '([^' ]+)/.exec(question)?.[1] ?? host, algorithm, fingerprint };
  }
  const label = question.trim().replace(/:$/, '');
  return { kind: 'secret', title: `Log in to ${host}`, label, retry, canRemember: false };
}
