import { PerchError, toFailure } from '../../core/errors.ts';
import { perch } from './bridge.ts';

export interface Notice {
  id: number;
  tone: 'good' | 'info' | 'error';
  text: string;
  detail?: string;
}

const PASSING_MS = 4000;

/** Messages in the corner of the window. Good news passes; a failure stays until it is dismissed. */
class Notices {
  all: Notice[] = $state.raw([]);
  #lastId = 0;

  show(text: string, tone: 'good' | 'info' = 'good'): void {
    const id = this.#add({ tone, text });
    setTimeout(() => this.dismiss(id), PASSING_MS);
  }

  fail(error: unknown): void {
    const { code, message, detail } = toFailure(error);
    // A failed call is in the log already.
    if (!(error instanceof PerchError)) void perch.logPageError(detail ?? message);
    if (code !== 'cancelled') this.#add({ tone: 'error', text: message, detail });
  }

  dismiss(id: number): void {
    this.all = this.all.filter((notice) => notice.id !== id);
  }

  #add(notice: Omit<Notice, 'id'>): number {
    const others = this.all.filter(({ text }) => text !== notice.text);
    this.all = [...others.slice(-2), { ...notice, id: ++this.#lastId }];
    return this.#lastId;
  }
}

export const notices = new Notices();

/** Does something that the user asked for, and tells them if it fails. */
export async function attempt<Value>(work: () => Value | Promise<Value>): Promise<Value | undefined> {
  try {
    return await work();
  } catch (error) {
    notices.fail(error);
    return undefined;
  }
}
