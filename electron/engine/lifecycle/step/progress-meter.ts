import type { SubmissionEvents } from '../../../../core/api/submissions.ts';
import { hasCode } from '../../../../core/errors.ts';
import type { Host } from '../../connections/host.ts';

const QUIET_MS = 100;
/** A speed taken over less time says little. */
const SETTLING_MS = 2000;
/** No transport moves this much in one step, so such a step is a part that was there already. */
const JUMP_BYTES = 2 * 2 ** 20;

/** Adds up the transfers of one submission, and tells the host often enough for a progress bar. */
export class ProgressMeter {
  readonly #host: Host;
  readonly #progress: SubmissionEvents['transferProgress'];
  readonly #startedAt = Date.now();
  #bytesMoved = 0;
  #toldAt = 0;
  #hasStopped = false;

  constructor(host: Host, submission: number, direction: 'up' | 'down', bytes: number) {
    this.#host = host;
    this.#progress = { submission, direction, bytes, bytesDone: 0 };
    if (bytes) this.#tell();
  }

  async measure(bytes: number, transfer: (onProgress: (bytesDone: number) => void) => Promise<void>): Promise<void> {
    let counted = 0;
    const count = (bytesDone: number, hasMoved: boolean): void => {
      const step = Math.min(bytesDone, bytes) - counted;
      if (step <= 0) return;
      counted += step;
      if (hasMoved && step < JUMP_BYTES) this.#bytesMoved += step;
      this.#progress.bytesDone += step;
      if (this.#progress.bytesDone === this.#progress.bytes || Date.now() - this.#toldAt >= QUIET_MS) this.#tell();
    };
    try {
      await transfer((bytesDone) => count(bytesDone, true));
    } catch (error) {
      if (hasCode(error, 'cancelled', 'connection-lost')) this.#stop();
      throw error;
    }
    count(bytes, false);
  }

  #tell(): void {
    if (this.#hasStopped) return;
    this.#toldAt = Date.now();
    const elapsedMs = this.#toldAt - this.#startedAt;
    const bytesPerSecond = elapsedMs < SETTLING_MS ? undefined : (1000 * this.#bytesMoved) / elapsedMs;
    this.#host.emit('transferProgress', { ...this.#progress, bytesPerSecond });
  }

  #stop(): void {
    if (!this.#hasStopped) this.#host.emit('transferStopped', this.#progress.submission);
    this.#hasStopped = true;
  }
}
