import { defaultSubmitter, noFacts } from '../../core/submit/world.ts';
import { scanPieces } from '../../electron/engine/workspace/deck-scan.ts';

/** A user on that platform who submits through a Linux access point. */
export const worldOf = (platform, version = '23.9.6') => ({
  platform,
  folder: platform === 'win32' ? String.raw`C:\Work\wing` : '/runs/wing',
  fileName: 'wing.sub',
  submitter: { ...defaultSubmitter('linux', 'x64', 'alice'), version },
  facts: noFacts(),
  fileChecks: true,
  now: 0,
  seed: 1,
});

/** Answers needs from files named in full or from the submit file's folder: a list, or an object of their texts. */
export function diskOf({ platform, folder }, files) {
  const slash = platform === 'win32' ? '\\' : '/';
  const entries = new Map();
  const texts = new Map();
  for (const [file, text] of Array.isArray(files) ? files.map((file) => [file]) : Object.entries(files)) {
    const parts = (/^([A-Z]:|\\|\/)/.test(file) ? file : folder + slash + file).split(slash);
    texts.set(parts.join(slash), text);
    parts.forEach((name, place) => {
      const path = parts.slice(0, place + 1).join(slash);
      const kind = place === parts.length - 1 ? 'file' : 'folder';
      entries.set(path, { name, path, kind, bytes: path.length, parent: parts.slice(0, place).join(slash) });
    });
  }
  const find = (path) =>
    entries.get(path) ?? [...entries.values()].find((each) => each.path.toLowerCase() === path.toLowerCase());
  const answers = {
    stat: (found) => found,
    listing: (found) => [...entries.values()].filter((each) => each.parent === found.path),
    names: (found) => answers.listing(found).map(({ name }) => name),
    head: (found) => texts.get(found.path) && Buffer.from(texts.get(found.path)).toString('latin1'),
    deck: async ({ kind, path }) =>
      kind === 'file' ? { ...(await scanPieces([Buffer.from(texts.get(path) ?? '')])), path, mode: 0o644 } : null,
    text: (found) => texts.get(found.path),
  };
  return async (needs) => {
    const facts = noFacts();
    for (const { kind, name } of needs)
      facts[kind].set(name, (find(name) && (await answers[kind](find(name)))) ?? null);
    return facts;
  };
}
