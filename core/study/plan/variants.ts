import { basename, dirname } from '../../submit/paths.ts';
import type { FileStat, Lookup, Platform } from '../../submit/world.ts';
import { sameName } from '../../text.ts';

/** One of the files that a name with `$$()` can stand for. */
export interface Variant {
  found: FileStat;
  /** The pattern filled in as a machine would spell it, whatever the letter case on the user's disk. */
  name: string;
  /** By lower-case attribute name. */
  values: Record<string, string>;
}

const reference = /\$\$\((\[.*?\]|[^()]*)\)/;
const attributeIn = (body: string): string => body.replace(/^target\.|:.*$/gi, '').toLowerCase();

/** Machines give OpSys and Arch in capitals, but for these. */
const mixedCase = ['macOS', 'aarch64', 'arm64', 'ppc64le', 's390x', 'riscv64'];

function asAdvertised(attribute: string, value: string): string {
  if (attribute !== 'opsys' && attribute !== 'arch') return value;
  return mixedCase.find((known) => sameName(known, value)) ?? value.toUpperCase();
}

const shapes: Record<string, string> = { opsys: '[a-z\\d]+', arch: '\\w+' };

/** `pattern` with the known attributes filled in. */
export function fillIn(pattern: string, values: Record<string, string>): string {
  return pattern.replace(new RegExp(reference, 'g'), (whole, body: string) => values[attributeIn(body)] ?? whole);
}

function matchesIn(disk: Lookup, parent: Variant, part: string): Variant[] | undefined {
  // Literal text stands at the even places, and what is between the brackets at the odd ones.
  const pieces = part.split(reference);
  const attributes = pieces.filter((_piece, place) => place % 2).map(attributeIn);
  const source = pieces.map((piece, place) =>
    place % 2 ? `(${shapes[attributeIn(piece)] ?? '.+?'})` : piece.replace(/[^\w\s]/g, '\\$&'),
  );
  const shape = new RegExp(`^${source.join('')}$`, 'i');
  const entries = parent.found.kind === 'folder' ? disk.listing(parent.found.path) : null;
  if (entries === undefined) return undefined;
  return (entries ?? []).flatMap((found) => {
    const match = shape.exec(found.name);
    if (!match) return [];
    const own = Object.fromEntries(attributes.map((name, place) => [name, asAdvertised(name, match[place + 1]!)]));
    const name = (parent.name && `${parent.name}/`) + fillIn(part, own);
    return [{ found, name, values: { ...parent.values, ...own } }];
  });
}

/** `pattern` is `path` from its first name with `$$()` on. The variants are undefined until all has been looked at. */
export function findVariants(
  disk: Lookup,
  path: string,
  platform: Platform,
): { pattern: string; variants?: Variant[] } {
  const parts: string[] = [];
  let folder = path;
  for (; folder.includes('$$('); folder = dirname(folder, platform)) parts.unshift(basename(folder, platform));
  const pattern = parts.join('/');
  const found = disk.stat(folder);
  if (found === undefined) return { pattern };
  let variants: Variant[] = found ? [{ found, name: '', values: {} }] : [];
  for (const part of parts) {
    const matches = variants.map((parent) => matchesIn(disk, parent, part));
    if (matches.includes(undefined)) return { pattern };
    variants = matches.flatMap((each) => each ?? []);
  }
  return { pattern, variants };
}

/** The platforms that none of the variants serves. */
export function unserved(platforms: Record<string, string>[], variants: Variant[]): Record<string, string>[] {
  const serves = ({ values }: Variant, platform: Record<string, string>): boolean =>
    Object.entries(platform).every(([name, value]) => sameName(values[name] ?? value, value));
  return platforms.filter((platform) => !variants.some((variant) => serves(variant, platform)));
}
