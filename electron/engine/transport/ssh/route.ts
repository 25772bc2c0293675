import { join, resolve } from 'node:path';
import type { ConfiguredHost } from '../../../../core/api/connections.ts';
import { parseSshAddress, SSH_PORT, type Address, type SshConnection } from '../../../../core/connection.ts';
import { PerchError } from '../../../../core/errors.ts';
import type { Settings, SshConfig } from './config.ts';
import { expandHome } from './setup.ts';

/** One server to log in to: the access point, or a jump host on the way. */
export interface Hop extends Address {
  user: string;
  /** Chosen in Perch. It alone is offered, and its refusal is an error. */
  keyFile?: string;
  /** Offered where they exist. */
  identityFiles: string[];
  /** An agent's other keys are not offered. */
  identitiesOnly: boolean;
  /** In place of the usual agents. */
  agents?: string[];
  knownHostsFiles: string[];
  hostKeyAlias?: string;
}

type Wanted = { host: string; port?: number; user?: string; jump?: string };

const DEFAULT_KEYS = ['id_ed25519', 'id_ecdsa', 'id_rsa'];
const MOST_JUMPS = 8;

/** The servers in the order in which they are reached. What the connection says wins over the config. */
export function routeTo(connection: SshConnection, config: SshConfig): Hop[] {
  const route = hopsTo(connection, config, 0);
  const keyFile = connection.keyFile && expandHome(connection.keyFile, config.setup.home);
  const target = { ...route.pop()!, keyFile };
  if (keyFile) for (const jump of route) jump.identityFiles.unshift(keyFile);
  return [...route, connection.passwordOnly ? { ...target, identityFiles: [], agents: [] } : target];
}

/** What the config says of a host, as far as a person would want to see it. */
export function describeHost(alias: string, config: SshConfig): ConfiguredHost {
  const settings = config.settingsFor(alias);
  const jump = settings.get('proxyjump')?.[0];
  return {
    alias,
    hostName: settings.get('hostname')![0]!,
    port: settings.has('port') ? portIn(settings, alias) : undefined,
    user: settings.get('user')?.[0],
    jump: jump === 'none' ? undefined : jump,
  };
}

function hopsTo(wanted: Wanted, config: SshConfig, depth: number): Hop[] {
  if (depth > MOST_JUMPS) {
    const message = `The jump hosts on the way to ${wanted.host} go round in a circle. Give it “ProxyJump none” in your SSH config.`;
    throw new PerchError('bad-jump', message);
  }
  const settings = config.settingsFor(wanted.host, wanted.user);
  const jumps = wanted.jump ?? jumpIn(settings, wanted.host);
  const hop = hopOf(wanted, settings, config);
  if (jumps.toLowerCase() === 'none') return [hop];
  // As with ssh, only the first of a list may have jump hosts of its own.
  const earlier = jumps.split(',');
  const last = parseSshAddress(earlier.pop()!);
  if (!last) throw new PerchError('bad-jump', `“${jumps}” is no jump host. Write it as user@host or user@host:port.`);
  return [...hopsTo({ ...last, jump: earlier.join(',') || undefined }, config, depth + 1), hop];
}

function jumpIn(settings: Settings, alias: string): string {
  const command = settings.get('proxycommand');
  if (!command || command[0] === 'none') return settings.get('proxyjump')?.[0] ?? 'none';
  // The older way to write a jump host, which is still usual on Windows.
  const [program = '', ...words] = command;
  const others = words.filter((word) => !['-q', '-W', '%h:%p', '[%h]:%p'].includes(word));
  if (/(?:^|[\\/])ssh(?:\.exe)?$/i.test(program) && words.includes('-W') && others.length === 1) return others[0]!;
  const message = `Your SSH config reaches ${alias} through a ProxyCommand, which Perch does not run. Give the connection a jump host, or have it use the system’s ssh.`;
  throw new PerchError('proxy-command', message, command.join(' '));
}

function portIn(settings: Settings, alias: string): number {
  const [text = String(SSH_PORT)] = settings.get('port') ?? [];
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65535) return Number(text);
  const message = `Your SSH config gives ${alias} the port “${text}”. Make it a number from 1 to 65535.`;
  throw new PerchError('ssh-config-unreadable', message);
}

function hopOf(wanted: Wanted, settings: Settings, { setup }: SshConfig): Hop {
  const first = (keyword: string): string | undefined => settings.get(keyword)?.[0];
  const host = first('hostname')!;
  const port = wanted.port ?? portIn(settings, wanted.host);
  const user = first('user') ?? setup.user;
  const tokens: Record<string, string> = {
    '%': '%',
    d: setup.home,
    h: host,
    n: wanted.host,
    p: String(port),
    r: user,
    u: setup.user,
  };
  const expand = (path: string): string =>
    expandHome(
      path.replace(/%(.)/g, (whole, token: string) => tokens[token] ?? whole),
      setup.home,
    );
  const files = (keyword: string, folder: string | undefined, usual: string[]): string[] =>
    settings
      .get(keyword)
      ?.filter((path) => path !== 'none')
      .map((path) => resolve(setup.home, expand(path))) ?? (folder ? usual.map((name) => join(folder, name)) : []);
  const agent = first('identityagent')?.replace(/^\$?\{?SSH_AUTH_SOCK\}?$/, '');
  return {
    host,
    port,
    user,
    identityFiles: files('identityfile', setup.folder, DEFAULT_KEYS),
    identitiesOnly: first('identitiesonly')?.toLowerCase() === 'yes',
    agents: agent ? [expand(agent)].filter((path) => path !== 'none') : undefined,
    knownHostsFiles: [
      ...files('userknownhostsfile', setup.folder, ['known_hosts', 'known_hosts2']),
      ...files('globalknownhostsfile', setup.systemFolder, ['ssh_known_hosts']),
    ],
    hostKeyAlias: first('hostkeyalias'),
  };
}
