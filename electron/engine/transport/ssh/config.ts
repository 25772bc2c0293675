import { globSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { LineType, parse, type Line } from 'ssh-config';
import { PerchError } from '../../../../core/errors.ts';
import { expandHome, type SshSetup } from './setup.ts';

interface Entry {
  /** In lower case. */
  keyword: string;
  words: string[];
  /** The lines under a Host or Match, or those of the files that an Include names. */
  inside: Entry[];
}

/** The words after each keyword, in lower case, that applies to a host. */
export type Settings = Map<string, string[]>;

/** As in OpenSSH. */
const DEEPEST_INCLUDE = 16;

/** The user's `config` and the system's. The library only parses: its lookup knows no Include, and runs commands. */
export class SshConfig {
  readonly setup: SshSetup;
  readonly #entries: Entry[];

  constructor(setup: SshSetup) {
    this.setup = setup;
    const files = [join(setup.folder, 'config'), setup.systemFolder && join(setup.systemFolder, 'ssh_config')];
    this.#entries = files.flatMap((file) => (file ? this.#read(file, dirname(file), 0) : []));
  }

  /** The names that Host lines give in full. */
  aliases(): string[] {
    const namesIn = ({ keyword, words, inside }: Entry): string[] => [
      ...(keyword === 'host' ? words.filter((word) => !/[*?!]/.test(word)) : []),
      ...inside.flatMap(namesIn),
    ];
    return [...new Set(this.#entries.flatMap(namesIn))];
  }

  /** The first value of a keyword wins, except that identity files add up. */
  settingsFor(alias: string, user?: string): Settings {
    const settings: Settings = new Map(user ? [['user', [user]]] : []);
    const apply = ({ keyword, words, inside }: Entry): void => {
      if (keyword === 'host' && !matchesPatterns(words, alias)) return;
      if (keyword === 'match' && !this.#meets(words, alias, settings)) return;
      const hasProxy = settings.has('proxyjump') || settings.has('proxycommand');
      if (hasProxy && /^proxy(?:jump|command)$/.test(keyword)) return;
      if (keyword === 'identityfile') settings.set(keyword, [...(settings.get(keyword) ?? []), ...words]);
      else if (!settings.has(keyword)) settings.set(keyword, words);
      inside.forEach(apply);
    };
    this.#entries.forEach(apply);
    settings.set('hostname', [hostNameIn(settings, alias)]);
    return settings;
  }

  /** A Match on anything but these, such as `exec`, never applies. */
  #meets(criteria: readonly string[], alias: string, settings: Settings): boolean {
    const subjects = new Map([
      ['host', hostNameIn(settings, alias)],
      ['originalhost', alias],
      ['user', settings.get('user')?.[0] ?? this.setup.user],
      ['localuser', this.setup.user],
    ]);
    const [criterion, patterns = '', ...rest] = criteria;
    if (criterion === undefined || criterion.toLowerCase() === 'all') return true;
    const subject = subjects.get(criterion.toLowerCase().replace(/^!/, ''));
    if (subject === undefined) return false;
    const holds = matchesPatterns(patterns.split(','), subject) !== criterion.startsWith('!');
    return holds && this.#meets(rest, alias, settings);
  }

  #read(file: string, base: string, depth: number): Entry[] {
    const toEntries = (line: Line): Entry[] => {
      if (line.type !== LineType.DIRECTIVE) return [];
      const keyword = line.param.toLowerCase();
      const words = typeof line.value === 'string' ? [line.value] : line.value.map(({ val }) => val);
      if (keyword !== 'include')
        return [{ keyword, words, inside: 'config' in line ? [...line.config].flatMap(toEntries) : [] }];
      const files = words.flatMap((word) => globSync(resolve(base, expandHome(word, this.setup.home))).sort());
      return [{ keyword, words, inside: files.flatMap((included) => this.#read(included, base, depth + 1)) }];
    };
    try {
      if (depth > DEEPEST_INCLUDE) throw new Error('Its Include lines go round in a circle.');
      return [...parse(readIfThere(file))].flatMap(toEntries);
    } catch (error) {
      if (error instanceof PerchError) throw error;
      const message = `Perch can’t make sense of the SSH settings in ${file}. Correct that file, then connect again.`;
      throw new PerchError('ssh-config-unreadable', message, (error as Error).message);
    }
  }
}

function hostNameIn(settings: Settings, alias: string): string {
  return settings.get('hostname')?.[0]?.replaceAll('%h', () => alias) ?? alias;
}

export function readIfThere(file: string): string {
  try {
    return legacyHookDecode(readFileSync(file), 'utf-8');
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(code)) return '';
    throw new PerchError('ssh-config-unreadable', `Perch can’t read ${file}. Check that you may open it.`, message);
  }
}

/** OpenSSH's pattern lists: `*` and `?` are wild, and one that starts with `!` vetoes the rest. */
export function matchesPatterns(patterns: readonly string[], name: string): boolean {
  const matching = patterns.filter((pattern) => {
    const literal = pattern.replace(/^!/, '').replace(/[\\^$.+()[\]{}|]/g, '\\$&');
    return new RegExp(`^${literal.replace(/\*+/g, '.*').replaceAll('?', '.')}$`, 'i').test(name);
  });
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}
