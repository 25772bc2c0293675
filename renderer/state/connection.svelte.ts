import { SvelteMap } from 'svelte/reactivity';
import * as v from 'valibot';
import type { Connection, SavedConnection } from '../../core/connection.ts';
import { waitsForUser, type ConnectionState, type PoolSnapshot } from '../../core/api/connections.ts';
import { on, perch } from './bridge.ts';
import { recall, remember } from './memory.svelte.ts';
import { attempt } from './notices.svelte.ts';
import { poolFile } from './pool-file.svelte.ts';
import { Asking } from './question.svelte.ts';
import { rulesFile } from './rules-file.svelte.ts';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
/** A line that is lost sooner than this does not count as mended. */
const STEADY_MS = 60_000;

/** Tries a lost connection again, ever more rarely, until it is back or only the user could bring it back. */
class Reconnecting {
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

const DISCONNECTED: ConnectionState = { status: 'disconnected' };

/** The saved connections, and the one in use. With none in use, Perch works on the sample pool. */
class Connections {
  all: SavedConnection[] = $state.raw([]);
  snapshot: PoolSnapshot | undefined = $state.raw();
  #name: string | undefined = $state(recall('connection', v.optional(v.string()), undefined));
  /** Open while the user is asked where to submit. */
  readonly choice = new Asking<object, string>();
  readonly #states = new SvelteMap<string, ConnectionState>();
  readonly #refreshes = new SvelteMap<symbol, string>();

  readonly current: Connection | undefined = $derived(this.all.find(({ name }) => name === this.#name));
  readonly state: ConnectionState = $derived(this.stateOf(this.current));
  readonly refreshing: boolean = $derived([...this.#refreshes.values()].some((name) => name === this.#name));

  constructor() {
    const reconnecting = new Reconnecting(() => void (this.state.status === 'lost' && this.refreshQuietly()));
    on('connectionChanged', ({ name, state }) => {
      this.#states.set(name, state);
      if (name === this.#name) reconnecting.follow(state);
      // A login made for a submission is also the chance to see the machines.
      if (state.status === 'connected' && name === this.#name && !this.refreshing) void this.refreshQuietly();
    });
  }

  stateOf(connection: Connection | undefined): ConnectionState {
    return (connection && this.#states.get(connection.name)) ?? DISCONNECTED;
  }

  async load(): Promise<void> {
    this.all = await perch.listConnections();
    this.snapshot = this.current && (await perch.lastPool(this.current.name));
  }

  /** Once the engine has checked the database that `load` read. It never prompts, and never waits for the network. */
  async resume(): Promise<void> {
    this.all = await perch.listConnections();
    void this.refreshQuietly();
  }

  /** Resolves once the choice is made. Fresh machines follow. */
  async use(name: string | undefined): Promise<void> {
    const snapshot = name === undefined ? undefined : await perch.lastPool(name);
    poolFile.close();
    rulesFile.close();
    this.#name = name;
    this.snapshot = snapshot;
    remember('connection', name);
    void this.refresh();
  }

  /** Puts the user's choice to use. Undefined stands for Cancel. */
  async askForOne(): Promise<string | undefined> {
    const name = await this.choice.ask({});
    if (name) await this.use(name);
    return name;
  }

  async refresh(): Promise<void> {
    await attempt(() => this.#refreshWith(perch.refreshPool));
  }

  async save(connection: Connection, replaces?: string): Promise<void> {
    await perch.saveConnection({ connection, replaces });
    const all = await perch.listConnections();
    const wasInUse = replaces !== undefined && replaces === this.#name;
    if (wasInUse) this.#name = connection.name;
    this.all = all;
    if (wasInUse) await this.use(connection.name);
  }

  async remove(name: string): Promise<void> {
    if (name === this.#name) await this.use(undefined);
    await perch.removeConnection(name);
    this.all = await perch.listConnections();
  }

  /** A failure is not worth a message: the bar says "not connected", and the last snapshot stands. */
  async refreshQuietly(): Promise<void> {
    await this.#refreshWith(perch.refreshPoolQuietly).catch(() => {});
  }

  async #refreshWith(take: (name: string) => Promise<PoolSnapshot>): Promise<void> {
    const name = this.current?.name;
    if (name === undefined) return;
    const refresh = Symbol();
    this.#refreshes.set(refresh, name);
    const snapshot = await take(name).finally(() => this.#refreshes.delete(refresh));
    if (name === this.#name) this.snapshot = snapshot;
  }
}

export const connection = new Connections();
