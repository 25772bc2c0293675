// Gathers a study's files, and the results of its cases, into a zip file.
import { hash } from 'node:crypto';
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import type { Contents } from '../../../core/api/archive.ts';
import { PerchError } from '../../../core/errors.ts';
import { queuePlaceOf } from '../../../core/study/clusters.ts';
import { packingOf, type Packing } from '../../../core/study/plan/packing.ts';
import type { Cases } from '../../../core/study/plan/cases.ts';
import { isInside } from '../../../core/submit/paths.ts';
import { plural, someInWords } from '../../../core/words.ts';
import { placeIn, resultsFolder } from '../lifecycle/results/aside.ts';
import { findSources, foldersAbove, litter } from '../lifecycle/standings/sources.ts';
import type { Standings } from '../lifecycle/standings/standings.ts';
import type { Tracker } from '../lifecycle/step/tracker.ts';
import { DECKS, isDeck, keyOf, Ledger, stateOf } from '../store/ledger.ts';
import { LeftStore } from '../store/left-results.ts';
import { encode } from '../workspace/encodings.ts';
import { statOf } from '../workspace/file-versions.ts';
import { platform } from '../workspace/world.ts';
import { MANIFEST, manifestText, type ExportedRun } from './manifest.ts';
import { writeZip, type Entries } from './zip.ts';

export interface Tools {
  tracker: Tracker;
  standings: Standings;
}

/** By the local path that each stands for, the file to take. */
type Files = Map<string, string>;

export interface Gathering {
  file: string;
  submitFile: Uint8Array;
  inputs: Files;
  /** The inputs that the text names one by one, and not by their folder. */
  named: string[];
  folders: string[];
  results: Files;
  /** With local paths, and no digests yet. */
  runs: ExportedRun[];
  contents: Contents;
  /** By file, its `writingOf` when the cases were found to be up to date. */
  writings: Map<string, string>;
}

/** As a rerun would send them: without results, and with the originals of those that a run rewrote. */
async function inputsOf({ standings }: Tools, file: string, today: Cases, packing: Packing): Promise<Files> {
  const view = standings.inputsOf(file);
  const found = await findSources(new Set(packing.sources.values()), today.world);
  const inputs: Files = new Map();
  for (const [place, source] of packing.sources) {
    const files = found.get(source)!;
    if (!files.length && !statOf(source) && !packing.extras.has(place) && !packing.folders.has(source))
      throw new PerchError('missing-file', `${source} was not found, and the study can’t run without it.`);
    // A name with `$$()` stands for files that are found from the folder above it.
    const start = [place, ...foldersAbove(place)].find((each) => !each.includes('$$('))!;
    for (const { within, path } of files) {
      const own = view.fileToSend(path) ?? (within ? undefined : path);
      if (own && keyOf(path) !== keyOf(file) && !litter.test(basename(path))) inputs.set(join(start, within), own);
    }
    if (!files.length && statOf(source)) packing.folders.add(place);
  }
  return inputs;
}

async function resultsOf(
  { tracker, standings }: Tools,
  file: string,
  inputs: Files,
): Promise<Pick<Gathering, 'results' | 'runs'> & { lacking: string[] }> {
  const { database, history } = tracker;
  const ledger = new Ledger(database);
  const taken = new Set(inputs.keys().map(keyOf));
  const [results, runs, lacking] = [new Map() as Files, [] as ExportedRun[], [] as string[]];
  const ended = (await standings.of(file)).cases.filter(({ state }) => state === 'succeeded' || state === 'failed');
  for (const [submission, cases] of Map.groupBy(ended, ({ run }) => run!.submission)) {
    const record = history.record(submission);
    const { provenance } = await standings.records.of(submission);
    const left = new LeftStore(database, submission).tally().files;
    if (left) lacking.push(`${plural(left, 'result')} that submission ${submission} left on the access point`);
    for (const { key, index, run } of cases) {
      const delivered = ledger.filesOf(submission, run!.proc);
      // A result that the user has edited would pass for the run's own. One that they deleted is only missed.
      const edited = delivered.find((each) => stateOf(each) === 'edited');
      const present = delivered.filter((each) => stateOf(each) === 'intact' && !isAbsolute(relative(file, each.home)));
      const absent = edited ? [edited] : delivered.filter((each) => !present.includes(each));
      lacking.push(...absent.map(({ home }) => relative(dirname(file), home)));
      if (edited || (absent.length && !present.length)) continue;
      const files = present.map((each) => {
        const { home, path, origin } = each;
        const place = taken.has(keyOf(path!)) ? placeIn(resultsFolder(record), home) : path!;
        results.set(place, path!);
        const deck = isDeck(each) ? origin.slice(`${DECKS}${run!.proc}/`.length) : undefined;
        return { path: place, home, digest: '', deck };
      });
      const { progress } = history.jobs.at(submission, run!.proc)!;
      runs.push({
        key: key.toLowerCase(),
        index,
        numbers: provenance.runs[run!.proc]![3],
        ...(queuePlaceOf(record.clusters, run!.proc) ?? { cluster: 0, procId: index }),
        progress: { ...progress, holdFacts: undefined } as ExportedRun['progress'],
        files,
      });
    }
  }
  return { results, runs: runs.sort((a, b) => a.index - b.index), lacking };
}

/** Not its stamp, which OneDrive changes when a file is only read. */
function writingOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.size} ${stats?.mtimeNs}`;
}

const bytesOf = (files: Files): number =>
  files.values().reduce((sum, path) => sum + Number(statOf(path)?.size ?? 0), 0);

export async function gather(tools: Tools, name: string): Promise<Gathering> {
  const file = resolve(name);
  const { text, encoding } = await tools.tracker.parts.files.read(file);
  const today = await tools.standings.casesIn(file, text);
  const packing = packingOf(today);
  const inputs = await inputsOf(tools, file, today, packing);
  const writings = new Map(inputs.values().map((path) => [path, writingOf(path)]));
  const { results, runs, lacking } = await resultsOf(tools, file, inputs);
  for (const path of results.values()) writings.set(path, writingOf(path));
  const submitFile = await encode({ path: file, text: packing.text, encoding });
  const unpacked = packing.unpacked.size && someInWords([...packing.unpacked]);
  const contents = {
    inputs: { files: inputs.size + 1, bytes: bytesOf(inputs) + submitFile.length },
    results: { files: results.size, bytes: bytesOf(results), cases: runs.length },
    cases: today.cases.length,
    notes: [
      ...(unpacked ? [`The study still names ${unpacked} by a whole path, which your colleague needs too.`] : []),
      ...(lacking.length ? [`Results that were changed or are not here are left out: ${someInWords(lacking)}.`] : []),
    ],
  };
  const folders = [...packing.folders].filter((folder) => statOf(folder) || packing.sources.has(folder));
  return {
    file,
    submitFile,
    inputs,
    named: [file, ...packing.sources.values()],
    folders,
    results,
    runs,
    contents,
    writings,
  };
}

export interface Extras {
  name: string;
  note: string;
  /** The results table, for those who have no Perch. */
  workbook?: Uint8Array;
}

export async function writeStudy(
  { tracker, standings: { digests } }: Tools,
  { file, submitFile, inputs, named, folders, results, runs, writings }: Gathering,
  { workbook, ...label }: Extras,
  path: string,
): Promise<void> {
  const isOwn = named.some((each) => keyOf(each) === keyOf(path)) || new Ledger(tracker.database).at(path);
  if (isOwn && statOf(path))
    throw new PerchError(
      'file-exists',
      `${path} is a study’s input or result, so Perch does not replace it. Choose another name.`,
    );
  const home = dirname(file);
  const files = new Map([...inputs, ...results].filter(([, source]) => keyOf(source) !== keyOf(path)));
  const places = [...files.keys(), ...folders.filter((folder) => isInside(home, folder, platform))];
  // Inputs such as ../mesh.dat keep their place beside the study's folder.
  const top = [home, ...foldersAbove(home)].find((folder) => places.every((each) => isInside(folder, each, platform)))!;
  const slashed = (way: string): string => way.replaceAll(sep, '/');
  const nameOf = (place: string): string => slashed(join(basename(top) || parse(file).name, relative(top, place)));
  const digested = async (place: string): Promise<[way: string, digest: string]> => {
    const source = files.get(place)!;
    return [slashed(relative(home, place)), await digests.of(source, statOf(source)!)];
  };
  const exported = runs.map(async (run) => {
    const own = run.files.map(async (each) => {
      const [way, digest] = await digested(each.path);
      return { ...each, path: way, home: slashed(relative(home, each.home)), digest };
    });
    return { ...run, files: await Promise.all(own) };
  });
  const madeFrom = runs.length ? [...inputs.keys()].filter((place) => files.has(place)) : [];
  const manifest = manifestText({
    file: basename(file),
    ...label,
    runs: await Promise.all(exported),
    inputs: [[basename(file), hash('sha256', submitFile, 'base64url')], ...(await Promise.all(madeFrom.map(digested)))],
  });
  digests.save();
  // Its new digest would vouch for results that were made from the old file.
  for (const [source, writing] of runs.length ? writings : []) {
    if (writingOf(source) !== writing)
      throw new PerchError('file-changed', `${source} changed while the study was being exported. Export it again.`);
  }

  const entries: Entries = new Map(places.map((place) => [nameOf(place), files.get(place) ?? null]));
  entries.set(nameOf(file), submitFile).set(nameOf(join(home, MANIFEST)), Buffer.from(manifest));
  if (workbook) entries.set(`${parse(file).name} results.xlsx`, workbook);
  await writeZip(path, entries);
}
