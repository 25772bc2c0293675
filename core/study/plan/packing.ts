// What a study needs in order to run on another computer, and where each thing goes in its zip file.
import { readKept, recordOf } from '../../forms/decks/kept.ts';
import { LIST_ENTRY } from '../../forms/files.ts';
import { remembered } from '../../remember.ts';
import { Decks } from '../../submit/decks/decks.ts';
import { parseDocument } from '../../submit/document.ts';
import { changeValue } from '../../submit/edit.ts';
import { credentialCommands, jobFiles, type JobFile, type JobFiles } from '../../submit/job-ad/job-files.ts';
import { expandSubmit } from '../../submit/jobs/expand.ts';
import { literal } from '../../submit/literal.ts';
import { basename, dirname, isAbsolute, isInside, join, relative, resolve } from '../../submit/paths.ts';
import { applyEdits, folded } from '../../text.ts';
import type { Cases } from './cases.ts';

export interface Packing {
  /** The submit file's text, with the whole paths of its inputs turned into ways from its folder. */
  text: string;
  /** By the local path at which `text` looks for a file or folder, where that is now. */
  sources: Map<string, string>;
  /** Those of `sources` without which it runs all the same. */
  extras: Set<string>;
  /** Folders that jobs start in or write to. */
  folders: Set<string>;
  /** Whole paths that the text still names, as written. */
  unpacked: Set<string>;
}

/** Beside the submit file, for inputs that it named by their whole paths. */
const GATHERED = 'gathered';

const pathCommands = ['executable', 'input', 'container_image', 'transfer_input_files', 'jar_files'];

/** A credential is the user's own, and never travels. */
const filesRead = ({ executable, stdin, inputs }: JobFiles): JobFile[] =>
  [...[executable, stdin].flatMap((file) => (file?.sent ? file : [])), ...inputs].filter(
    ({ command }) => !credentialCommands.includes(command),
  );

function portableText({ doc, expansion, world }: Cases): string {
  const { folder: home, platform } = world;
  const jobs = Array.from({ length: expansion.known }, (_, index) => expansion.job(index));
  const places = new Map<string, string>();
  function placeOf(folder: string): string {
    if (isInside(home, folder, platform)) return folder;
    const name = basename(folder, platform) || 'drive';
    const namesakes = [...places.keys()].filter((other) => basename(other, platform) === basename(folder, platform));
    const own = namesakes.length ? `${name}-${namesakes.length + 1}` : name;
    return remembered(places, folder, () => join(home, `${GATHERED}/${own}`, platform));
  }

  const edits = doc.statements.flatMap((statement) => {
    if (statement.kind !== 'command' || !pathCommands.includes(statement.key)) return [];
    const { key, value, line } = statement;
    const job = jobs.find((each) => each.source(key)?.line === line);
    const files = job && jobFiles(job, world);
    const read = files ? filesRead(files).filter(({ command, path }) => command === key && path) : [];
    function moved(entry: string): string {
      const written = job!.expand(entry);
      if (!isAbsolute(entry) || !read.some((file) => file.written === written)) return entry;
      const [given = ''] = /^[^$]*[\\/](?=.)/.exec(entry) ?? [];
      const start = key === 'executable' ? home : files!.folder;
      const way = relative(start, placeOf(resolve(home, given, platform)), platform);
      return (way && `${literal(way.replaceAll('\\', '/'))}/`) + entry.slice(given.length);
    }
    if (!read.length) return [];
    const isList = /_files$/.test(key);
    const now = isList ? value.replace(LIST_ENTRY, (entry) => entry.replace(/\S(?:.*\S)?/, moved)) : moved(value);
    return now === value ? [] : changeValue(doc, statement, now);
  });
  return applyEdits(doc.text, edits);
}

export function packingOf(today: Cases): Packing {
  const { doc, expansion, lists } = today;
  const world = { ...today.world, lists: new Map(lists) };
  const { folder: home, platform } = world;
  const text = portableText(today);
  const portable = expandSubmit(parseDocument(text), world);
  const decks = new Decks(doc, world);
  const packing: Packing = { text, sources: new Map(), extras: new Set(), folders: new Set(), unpacked: new Set() };
  const add = (path: string): unknown => packing.sources.set(path, path);

  for (let index = 0; index < expansion.known; index++) {
    const job = expansion.job(index);
    const [was, now] = [job, portable.job(index)].map((each) => jobFiles(each, world)) as [JobFiles, JobFiles];
    const copies = decks.templates.length ? decks.layoutOf(job, false).copies : [];
    const filled = copies.map(({ name }) => folded(resolve(was.folder, name, platform)));
    for (const { template } of copies) add(template);
    const sources = filesRead(was);
    for (const [place, { written, path }] of filesRead(now).entries()) {
      if (path === undefined || filled.includes(folded(path))) continue;
      if (isAbsolute(written) || isAbsolute(now.initialDir?.written ?? '')) packing.unpacked.add(written);
      else packing.sources.set(path, sources[place]!.path!);
    }
    for (const file of [now.initialDir, now.stdout, now.stderr, now.log, ...now.remaps.map(({ to }) => to)]) {
      if (file?.path === undefined) continue;
      if (isAbsolute(file.written)) packing.unpacked.add(file.written);
      else packing.folders.add(file === now.initialDir ? file.path : dirname(file.path, platform));
    }
  }
  // Included files, and lists of rows.
  const named = doc.statements.flatMap((each) =>
    each.kind === 'include' ? each.value : each.kind === 'queue' && each.source.kind === 'file' ? each.source.path : [],
  );
  for (const [path, content] of world.facts.text) {
    const whole = named.find((name) => isAbsolute(name) && resolve(home, name, platform) === path);
    if (whole) packing.unpacked.add(whole);
    else if (content !== null) add(path);
  }
  for (const { template, original } of readKept(doc)) {
    for (const name of isAbsolute(original) ? [recordOf(template)] : [recordOf(template), original]) {
      const path = resolve(home, name, platform);
      if (!packing.sources.has(path)) packing.extras.add(path);
      add(path);
    }
  }
  return packing;
}
