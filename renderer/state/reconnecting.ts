import { waitsForUser, type ConnectionState } from '../../core/api/connections.ts';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
/** A line that is lost sooner than this does not count as mended. */
const STEADY_MS = 60_000;

/** Tries a lost connection again, ever more rarely, until it is back or only the user could bring it back. */
export class Reconnecting {
  readonly #tryQuietly: () => void;
  #pause = FIRST_PAUSE_MS;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(tryQuietly: () => void) {
    this.#tryQuietly = tryQuietly;
  }

  /** A try that fails comes back here as another `lost`. */
  follow(state: ConnectionState): void {
    clearTimeout(this.#timer);
    if (state.status === 'connected') this.#timer = setTimeout(() => (this.#pause = FIRST_PAUSE_MS), STEADY_MS);
    if (state.status !== 'lost' || waitsForUser(state.failure)) return;
    this.#timer = setTimeout(this.#tryQuietly, this.#pause);
    this.#pause = Math.min(this.#pause * 2, LONGEST_PAUSE_MS);
  }
}
