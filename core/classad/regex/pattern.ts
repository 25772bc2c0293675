// Reads a PCRE2 pattern, given as bytes, into a tree.
import { Abandoned } from '../limits.ts';

/** 256 flags, one for each byte. */
export type ByteSet = Uint8Array;

function byteSet(pattern: RegExp): ByteSet {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
}

const complement = (set: ByteSet): ByteSet => set.map((flag) => 1 - flag);

function withBothCases(set: ByteSet): ByteSet {
  const both = set.slice();
  for (let upper = 65; upper <= 90; upper++) both[upper] = both[upper + 32] = set[upper]! | set[upper + 32]!;
  return both;
}

const sets = (patterns: Record<string, RegExp>): Map<string, ByteSet> =>
  new Map(Object.entries(patterns).map(([name, pattern]) => [name, byteSet(pattern)]));

const anyByte = byteSet(/./s);

// prettier-ignore
export const escapeSets = sets({
  d: /\d/, D: /\D/, w: /\w/, W: /\W/, s: /[ \t-\r]/, S: /[^ \t-\r]/,
  h: /[ \t\xa0]/, H: /[^ \t\xa0]/, v: /[\n-\r\x85]/, V: /[^\n-\r\x85]/, N: /[^\n]/,
});

// prettier-ignore
const posixSets = sets({
  alpha: /[A-Za-z]/, digit: /\d/, alnum: /[A-Za-z\d]/, upper: /[A-Z]/, lower: /[a-z]/, space: /[ \t-\r]/,
  blank: /[ \t]/, punct: /[!-/:-@[-`{-~]/, print: /[ -~]/, graph: /[!-~]/, cntrl: /[^ -~\x80-\xff]/,
  xdigit: /[\dA-Fa-f]/, word: /\w/, ascii: /[^\x80-\xff]/,
});

/** Named by their escapes; `^` and `$` are the multiline ones, and `K` moves the start of the match. */
export type Anchor = 'A' | 'z' | 'Z' | 'b' | 'B' | 'G' | 'K' | '^' | '$';

export type Node =
  | { kind: 'set'; set: ByteSet }
  | { kind: 'anchor'; anchor: Anchor }
  | { kind: 'choice'; branches: Node[][] }
  | { kind: 'capture'; group: number; inner: Node }
  | { kind: 'atomic'; inner: Node }
  | { kind: 'look'; behind: boolean; negated: boolean; branches: Node[][] }
  | { kind: 'repeat'; inner: Node; fewest: number; most: number; greedy: boolean }
  | { kind: 'backreference'; group: number; ignoresCase: boolean };

/** Thrown for a pattern that PCRE2 refuses. */
export const invalidPattern = Symbol('invalid pattern');

const controls: Record<string, number> = { a: 7, e: 27, f: 12, n: 10, r: 13, t: 9 };
const deepestGroup = 250;
const quantifier = /(?:([*+?])|\{ *(?=,? *\d)(\d*) *(, *(\d*) *)?\})([?+]?)/y;

export class PatternReader {
  groups = 0;
  private readonly text: string;
  private position = 0;
  private flags: string;
  private depth = 0;
  private lookarounds = 0;
  private readonly names = new Map<string, number>();
  /** A backreference may come before its group. */
  private readonly unchecked: { node: { group: number }; name?: string }[] = [];

  constructor(text: string, flags: string) {
    const hex = (byte: string): string => `\\x{${byte.charCodeAt(0).toString(16)}}`;
    this.text = text.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (whole, quoted?: string) =>
      whole === '\\E' ? '' : (quoted?.replace(/./gs, hex) ?? whole),
    );
    this.flags = flags;
  }

  read(): Node {
    const branches = this.branches();
    if (this.position < this.text.length) throw invalidPattern;
    for (const { node, name } of this.unchecked) {
      if (name) node.group = this.names.get(name) ?? 0;
      if (node.group < 1 || node.group > this.groups) throw invalidPattern;
    }
    return { kind: 'choice', branches };
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.text);
    if (match) this.position = pattern.lastIndex;
    return match;
  }

  private skipComments(): void {
    while (this.take(/\(\?#[^)]*\)/y) || (this.flags.includes('x') && this.take(/[ \t-\r\x85]+|#[^\n]*/y)));
  }

  private branches(): Node[][] {
    const branches: Node[][] = [[]];
    for (this.skipComments(); (this.text[this.position] ?? ')') !== ')'; this.skipComments()) {
      const flags = this.take(/\(\?(\^?)([imnsxJU]*)(?:-([imnsxJU]*))?\)/y);
      if (flags) this.changeFlags(flags);
      else if (this.take(/\|/y)) branches.push([]);
      else branches.at(-1)!.push(this.repeated(this.atom()));
    }
    return branches;
  }

  private changeFlags([, reset, on = '', off = '']: RegExpExecArray): void {
    const flags = new Set((reset ? this.flags.replace(/[imnsx]/g, '') : this.flags) + on);
    this.flags = [...flags].filter((flag) => !off.includes(flag)).join('');
  }

  private repeated(inner: Node): Node {
    this.skipComments();
    const match = this.take(quantifier);
    if (!match) return inner;
    const [, sign, low, comma, high, manner] = match;
    const fewest = sign ? Number(sign === '+') : Number(low);
    const most = sign === '?' ? 1 : high ? Number(high) : sign || comma ? Infinity : fewest;
    if (inner.kind === 'anchor' || most < fewest || Number(high || fewest) > 65535) throw invalidPattern;
    const greedy = manner === '+' || (manner === '?') === this.flags.includes('U');
    const repeat: Node = { kind: 'repeat', inner, fewest, most, greedy };
    return manner === '+' ? { kind: 'atomic', inner: repeat } : repeat;
  }

  private atom(): Node {
    if (this.take(quantifier) || this.take(/\[([:.=])[^\]]*\1\]/y)) throw invalidPattern;
    const character = this.text[this.position++]!;
    const isMultiline = this.flags.includes('m');
    if (character === '(') return this.group();
    if (character === '[') return { kind: 'set', set: this.bracket() };
    if (character === '.') return { kind: 'set', set: this.flags.includes('s') ? anyByte : escapeSets.get('N')! };
    if (character === '^') return { kind: 'anchor', anchor: isMultiline ? '^' : 'A' };
    if (character === '$') return { kind: 'anchor', anchor: isMultiline ? '$' : 'Z' };
    return character === '\\' ? this.escape() : this.setOf(character.charCodeAt(0));
  }

  private setOf(member: number | ByteSet): Node {
    if (typeof member !== 'number') return { kind: 'set', set: member };
    return { kind: 'set', set: this.cased(new Uint8Array(256).fill(1, member, member + 1)) };
  }

  private cased(set: ByteSet): ByteSet {
    return this.flags.includes('i') ? withBothCases(set) : set;
  }

  private group(): Node {
    const recalled = this.take(/\?P=(\w+)\)/y);
    if (recalled) return this.backreference(0, recalled[1]);
    if (this.take(/\?(?:[R&(|C*]|[+-]?\d|P>|<\*)|\*[A-Za-z:]/y)) throw unsupported();
    const { flags } = this;
    const look = this.take(/\?(<?)([=!])/y);
    const atomic = !look && this.take(/\?>/y);
    const plain = !look && !atomic && this.take(/\?(\^?)([imnsxJU]*)(?:-([imnsxJU]*))?:/y);
    if (plain) this.changeFlags(plain);
    const group = look || atomic || plain ? 0 : this.numberGroup();
    if (++this.depth > deepestGroup) throw invalidPattern;
    if (look) this.lookarounds++;
    const branches = this.branches();
    if (look) this.lookarounds--;
    if (!this.take(/\)/y)) throw invalidPattern;
    this.depth--;
    this.flags = flags;
    if (look) return { kind: 'look', behind: look[1] === '<', negated: look[2] === '!', branches };
    const inner: Node = { kind: 'choice', branches };
    if (atomic) return { kind: 'atomic', inner };
    return group ? { kind: 'capture', group, inner } : inner;
  }

  private numberGroup(): number {
    const named = this.take(/\?(?:P?<([A-Za-z_]\w*)>|'([A-Za-z_]\w*)')/y);
    if (!named) return this.flags.includes('n') ? 0 : ++this.groups;
    const name = named[1] ?? named[2]!;
    if (this.names.has(name) && !this.flags.includes('J')) throw invalidPattern;
    this.names.set(name, ++this.groups);
    return this.groups;
  }

  private backreference(group: number, name?: string): Node {
    const node: Node = { kind: 'backreference', group, ignoresCase: this.flags.includes('i') };
    this.unchecked.push({ node, name });
    return node;
  }

  private escape(): Node {
    const anchor = this.take(/[AzZbBGK]/y);
    if (anchor?.[0] === 'K' && this.lookarounds > 0) throw invalidPattern;
    if (anchor) return { kind: 'anchor', anchor: anchor[0] as Anchor };
    if (this.take(/R/y)) return new PatternReader('(?>\\r\\n|\\v)', '').read();
    const named = this.take(/k<(\w+)>|k'(\w+)'|[kg]\{([A-Za-z_]\w*)\}/y);
    if (named) return this.backreference(0, named[1] ?? named[2] ?? named[3]);
    const numbered = this.take(/g(-?\d+)|g\{(-?\d+)\}|([1-9](?!\d)|[89]\d+)/y);
    if (numbered) {
      const group = Number(numbered[1] ?? numbered[2] ?? numbered[3]);
      return this.backreference(group < 0 ? this.groups + 1 + group : group);
    }
    const twoDigits = Number(/^[1-9]\d/.exec(this.text.slice(this.position, this.position + 2)));
    if (twoDigits > 0 && twoDigits <= this.groups && this.take(/\d\d/y)) return this.backreference(twoDigits);
    if (this.take(/[XC]|g[<']/y)) throw unsupported();
    return this.setOf(this.escapedMember());
  }

  /** The escapes that mean the same inside brackets and out. */
  private escapedMember(): number | ByteSet {
    const property = this.take(/([pP])(?:\{(\^?)([A-Z][a-z]?)\}|([A-Z]))/y);
    if (property) {
      const name = property[3] ?? property[4]!;
      if (!/^(?:L[lmotu]?|M[cen]?|N[dlo]?|P[cdefios]?|S[ckmo]?|Z[lps]?|C[cfnos]?)$/.test(name)) throw unsupported();
      const set = byteSet(new RegExp(`\\p{${name}}`, 'u'));
      return (property[1] === 'P') === (property[2] === '^') ? set : complement(set);
    }
    if (this.take(/[pP]\{[^}]+\}/y)) throw unsupported();
    const code = this.take(/x\{([\da-fA-F]+)\}|x(?!\{)([\da-fA-F]{0,2})|o\{([0-7]+)\}|([0-7]{1,3})|c([ -~])/y);
    if (code) {
      if (code[5]) return code[5].toUpperCase().charCodeAt(0) ^ 64;
      const octal = code[3] ?? code[4];
      const byte = octal ? parseInt(octal, 8) : parseInt(`0${code[1] ?? code[2]}`, 16);
      if (byte > 255) throw invalidPattern;
      return byte;
    }
    const letter = this.text[this.position++] ?? 'x';
    const member = escapeSets.get(letter) ?? controls[letter];
    if (member === undefined && /[A-Za-z]/.test(letter)) throw invalidPattern;
    return member ?? letter.charCodeAt(0);
  }

  private bracket(): ByteSet {
    const isNegated = this.take(/\^/y);
    const set = new Uint8Array(256);
    do {
      const first = this.bracketMember();
      const last = this.take(/-(?!\])/y) ? this.bracketMember() : undefined;
      if (typeof first !== 'number' && last === undefined) first.forEach((flag, byte) => (set[byte]! |= flag));
      else if (typeof first !== 'number' || typeof last === 'object' || (last ?? first) < first) throw invalidPattern;
      else set.fill(1, first, (last ?? first) + 1);
    } while (!this.take(/\]/y));
    return isNegated ? complement(this.cased(set)) : this.cased(set);
  }

  private bracketMember(): number | ByteSet {
    const posix = this.take(/\[:(\^?)(\w*):\]/y);
    if (posix) {
      const set = posixSets.get(posix[2]!);
      if (!set) throw invalidPattern;
      return posix[1] ? complement(this.cased(set)) : set;
    }
    if (this.position >= this.text.length || this.take(/\\N/y)) throw invalidPattern;
    if (this.take(/\\b/y)) return 8;
    return this.take(/\\/y) ? this.escapedMember() : this.text.charCodeAt(this.position++);
  }
}

function unsupported(): Abandoned {
  return new Abandoned('its regular expression uses recursion, a condition, a verb or a Unicode script');
}
