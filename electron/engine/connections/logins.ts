import type { ConfiguredHost } from '../../../core/api/connections.ts';
import type { Connection, HostKey, SshConnection } from '../../../core/connection.ts';
import type { Presets } from '../../../core/presets/presets.ts';
import { ConnectionStore } from '../store/connection-store.ts';
import type { Database } from '../store/database.ts';
import { LoginStore } from '../store/login-store.ts';
import { needsUser } from '../transport/failures.ts';
import { Authentication } from '../transport/ssh/authentication.ts';
import { Challenges } from '../transport/ssh/challenges.ts';
import { SshConfig } from '../transport/ssh/config.ts';
import { HostKeyCheck } from '../transport/ssh/host-key.ts';
import { identitiesFor } from '../transport/ssh/identities.ts';
import type { Line } from '../transport/ssh/line.ts';
import { logIn, USUAL_PATIENCE, type Patience } from '../transport/ssh/log-in.ts';
import { describeHost, routeTo, type Hop } from '../transport/ssh/route.ts';
import { passphraseName, passwordName, Secrets, type Ask } from '../transport/ssh/secrets.ts';
import { systemSshSetup, type SshSetup } from '../transport/ssh/setup.ts';
import { logInWithSystemSsh } from '../transport/system-ssh/log-in.ts';
import type { Host } from './host.ts';

const accountOf = ({ user, host, port }: Hop): string => `${user}@${host.toLowerCase()}:${port}`;

function secretNamesOf(hop: Hop): string[] {
  return [passwordName(hop), ...(hop.keyFile ? [hop.keyFile] : hop.identityFiles).map(passphraseName)];
}

interface LoggedIn {
  line: Line;
  /** Another login would need the user again. */
  secondFactor: boolean;
}

/** Nothing typed for the system's ssh is kept, so any answer counts as a second factor. */
async function viaSystemSsh(connection: SshConnection, ask: Ask, quiet: boolean): Promise<LoggedIn> {
  let secondFactor = false;
  const noting: Ask = (prompt) => {
    secondFactor ||= prompt.kind === 'secret';
    return ask(prompt);
  };
  const line = await logInWithSystemSsh(connection, noting, quiet);
  return { line, secondFactor };
}

/** Logs in over SSH, through any jump hosts, with whatever the user has set up. */
export class Logins {
  readonly secrets: Secrets;
  readonly store: LoginStore;
  readonly patience: Patience;
  readonly #setup: SshSetup;
  readonly #siteKeys: Presets['hostKeys'];
  readonly #connections: ConnectionStore;

  constructor(host: Host, database: Database, siteKeys: Presets['hostKeys'], patience: Patience = USUAL_PATIENCE) {
    this.secrets = new Secrets(host.keychain);
    this.store = new LoginStore(database);
    this.patience = patience;
    this.#setup = host.ssh ?? systemSshSetup();
    this.#siteKeys = siteKeys;
    this.#connections = new ConnectionStore(database);
  }

  get ownName(): string {
    return this.#setup.user;
  }

  /** The config is read each time, so that a change there needs no restart. */
  route(connection: SshConnection): Hop[] {
    return routeTo(connection, new SshConfig(this.#setup));
  }

  /** None where Perch does not log in itself, or where the SSH config is faulty. */
  hopsOf(connection: Connection): Hop[] {
    try {
      return connection.kind === 'ssh' && !connection.systemSsh ? this.route(connection) : [];
    } catch {
      return [];
    }
  }

  /** For settings that are gone. What another connection still uses is kept. */
  async forgetSecrets(gone: Connection): Promise<void> {
    const namesOf = (connection: Connection): string[] => this.hopsOf(connection).flatMap(secretNamesOf);
    const inUse = new Set(this.#connections.list().flatMap(namesOf));
    for (const name of namesOf(gone)) if (!inUse.has(name)) await this.secrets.forget(name);
  }

  trustedKeys(hop: Hop): HostKey[] {
    return new HostKeyCheck(hop, this.store, this.#siteKeys).trusted;
  }

  configuredHosts(): ConfiguredHost[] {
    const config = new SshConfig(this.#setup);
    return config.aliases().map((alias) => describeHost(alias, config));
  }

  /** With `quiet`, no server is called unless all can be expected to need nobody: they count abandoned logins. */
  async open(connection: SshConnection, ask: Ask, quiet: boolean): Promise<LoggedIn> {
    if (connection.systemSsh) return viaSystemSsh(connection, ask, quiet);
    const steps = [];
    const hops = this.route(connection);
    const leftBehind = this.#connections.earlierAddresses(connection).flatMap((each) => this.hopsOf(each).slice(-1));
    for (const hop of hops) {
      const earlier = hop === hops.at(-1) ? leftBehind : [];
      const earlierKeys = earlier.flatMap((each) => this.trustedKeys(each));
      const hostKey = new HostKeyCheck(hop, this.store, this.#siteKeys, earlierKeys);
      const identities = await identitiesFor(hop, this.#setup, this.secrets, ask);
      if (quiet && !(hostKey.expectsKey && (await this.#needsNobody(hop, earlier, identities.length > 0))))
        throw needsUser(connection);
      steps.push({ hop, hostKey, identities });
    }

    let line: Line | undefined;
    let secondFactor = false;
    try {
      for (const { hop, hostKey, identities } of steps) {
        const challenges = new Challenges(hop, this.secrets, ask);
        const authentication = new Authentication(hop, identities, challenges);
        line = await logIn({ hop, hostKey, authentication, ask, patience: this.patience }, line);
        const { password, oneTime } = challenges.used;
        const secrets = [...authentication.passphrases, ...(password ? [passwordName(hop)] : [])];
        this.store.note(accountOf(hop), { secrets, secondFactor: oneTime });
        secondFactor ||= oneTime;
      }
    } catch (error) {
      line?.close();
      throw error;
    }
    return { line: line!, secondFactor };
  }

  async #needsNobody(hop: Hop, earlier: Hop[], hasKeys: boolean): Promise<boolean> {
    const needs = [hop, ...earlier].map((each) => this.store.needs(accountOf(each))).find(Boolean);
    if (needs?.secondFactor) return false;
    const names = [...(needs?.secrets ?? []), ...(hasKeys ? [] : [passwordName(hop)])];
    return !(await Promise.all(names.map((name) => this.secrets.known(name)))).includes(undefined);
  }
}
