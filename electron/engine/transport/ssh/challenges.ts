import type { Prompt as Challenge } from 'ssh2';
import { PerchError } from '../../../../core/errors.ts';
import { cancelled } from '../failures.ts';
import type { Hop } from './route.ts';
import { passwordName, TRIES, type Ask, type Secrets } from './secrets.ts';

const PASSWORD = /^(?:\(\S+\) |\S+['’]s )?password(?: for .*)?$/i;

/** What a person types for one server: the password, which is kept, and one-time answers, which never are. */
export class Challenges {
  /** The password or a one-time answer was part of what the server accepted. */
  readonly used = { password: false, oneTime: false };
  readonly #hop: Hop;
  readonly #secrets: Secrets;
  readonly #ask: Ask;
  /** Typed for a server that had hung up, so still good when it asks the same again. */
  readonly #unsent = new Map<string, string>();
  #round = { password: false, oneTime: false };
  #refusals = 0;

  constructor(hop: Hop, secrets: Secrets, ask: Ask) {
    this.#hop = hop;
    this.#secrets = secrets;
    this.#ask = ask;
  }

  get wasAsked(): boolean {
    return this.#round.password || this.#round.oneTime;
  }

  begin(): void {
    this.#round = { password: false, oneTime: false };
  }

  password(): Promise<string> {
    this.#round.password = true;
    return this.#secrets.obtain(passwordName(this.#hop), this.#ask, { ...this.#question, label: 'Password' });
  }

  async answer(preamble: string, challenges: readonly Challenge[]): Promise<string[]> {
    const answers: string[] = [];
    for (const challenge of challenges) {
      // Duo and its like put a whole menu before the question. Control characters could drive a terminal.
      const lines = `${preamble}\n${challenge.prompt}`
        .replace(/(?![\n\t])\p{Cc}/gu, '')
        .trim()
        .split('\n');
      const label = lines.pop()!.replace(/:?\s*$/, '') || 'Answer';
      const isPassword = PASSWORD.test(label) && !this.#round.password;
      answers.push(await (isPassword ? this.password() : this.#oneTime(label, lines.join('\n').trim(), challenge)));
    }
    return answers;
  }

  sent(): void {
    this.#unsent.clear();
  }

  async accepted(): Promise<void> {
    this.used.password ||= this.#round.password;
    // With no question at all, the approval came from elsewhere, such as a phone.
    this.used.oneTime ||= this.#round.oneTime || !this.wasAsked;
    this.#refusals = 0;
    if (this.#round.password) await this.#secrets.confirm(passwordName(this.#hop));
  }

  /** Throws once the tries are used up. */
  async refused(): Promise<void> {
    const { password, oneTime } = this.#round;
    const { host, user } = this.#hop;
    // A server does not say which of the two was wrong. At first the code is the likelier.
    if (password && (!oneTime || this.#refusals > 0)) await this.#secrets.forget(passwordName(this.#hop));
    if (++this.#refusals < TRIES) return;
    if (oneTime) {
      const message = `${host} did not accept the ${password ? 'password or the ' : ''}code for ${user}. Wait for a new code, then try again.`;
      throw new PerchError('wrong-code', message);
    }
    const message = `${host} did not accept the password for ${user}. Check the user name and Caps Lock, then try again.`;
    throw new PerchError('wrong-password', message);
  }

  get #question(): { title: string; retry: boolean } {
    return { title: `Log in to ${this.#hop.host} as ${this.#hop.user}`, retry: this.#refusals > 0 };
  }

  async #oneTime(label: string, instructions: string, { echo }: Challenge): Promise<string> {
    this.#round.oneTime = true;
    const key = `${instructions}\n${label}`;
    const prompt = {
      kind: 'secret',
      ...this.#question,
      label,
      instructions,
      visible: echo,
      canRemember: false,
    } as const;
    const text = this.#unsent.get(key) ?? (await this.#ask(prompt))?.text;
    if (text === undefined) throw cancelled(`“${label}” was not answered, so Perch did not connect.`);
    this.#unsent.set(key, text);
    return text;
  }
}
