// Writes down what a submission's runs are made from.
import { hash } from 'node:crypto';
import type { BigIntStats } from 'node:fs';
import { basename, relative, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { remembered } from '../../../../core/remember.ts';
import { casesOf, rowKey, type Case, type Cases } from '../../../../core/study/plan/cases.ts';
import { takeCommon } from '../../../../core/study/plan/job-values.ts';
import type { Plan, Upload } from '../../../../core/study/plan/plan.ts';
import {
  packRow,
  UNKNOWN,
  type Content,
  type Provenance,
  type RunRecord,
} from '../../../../core/study/provenance/made-from.ts';
import { basisOf, Recipes, type Use } from '../../../../core/study/provenance/recipe.ts';
import { findMacros } from '../../../../core/submit/decks/fills.ts';
import type { JobNumbers } from '../../../../core/submit/jobs/expand.ts';
import { withFacts } from '../../../../core/submit/world.ts';
import type { Recorded } from '../../store/provenance-store.ts';
import { unlessUnreadable } from '../../store/store.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';
import { scanFile } from '../../workspace/deck-scan.ts';
import { findFacts } from '../../workspace/facts.ts';
import { statOf } from '../../workspace/file-versions.ts';
import type { UserFiles } from '../../workspace/user-files.ts';
import { stockSubmitter, worldFor } from '../../workspace/world.ts';
import type { History } from '../step/history.ts';
import { LARGE_BYTES, pendingDigest, type Digests } from './digests.ts';
import { bystanders, findSources, foldersAbove, hasContent, unwrittenSince, type OnDisk } from './sources.ts';

export function basisDigest(cases: Cases, deckMacros: readonly string[]): string | undefined {
  const basis = basisOf(cases, deckMacros);
  return basis && hash('sha256', basis, 'base64url');
}

async function macrosInDecks({ decks }: Plan): Promise<string[]> {
  const scans = await Promise.all([...new Set(decks.map(({ template }) => template))].map(scanFile));
  const macros = scans.flatMap((each) => each?.scan.macros ?? []).flatMap(({ text }) => findMacros(text));
  return [...new Set(macros.map(({ name }) => name.toLowerCase()))];
}

/** The record of some of a file's cases, but for its sources' contents. */
function outline(
  all: Cases,
  runs: (Case | undefined)[],
  numbers: JobNumbers[] | undefined,
  deckMacros: string[],
): Recorded {
  const { opSys, arch, owner, version, config } = all.world.submitter;
  const provenance: Provenance = {
    submitter: { opSys, arch, owner, version, config },
    basis: basisDigest(all, deckMacros),
    ...{ deckMacros, sources: [], groups: [], statements: [], runs: [] },
  };
  const [sources, groups, statements] = [
    new Map<string, number>(),
    new Map<Use[], number>(),
    new Map<string[], number>(),
  ];
  const sourceOf = (path: string): number =>
    remembered(sources, path, () => provenance.sources.push({ path, contents: [] }) - 1);
  const groupOf = (uses: Use[]): number =>
    remembered(
      groups,
      uses,
      () => provenance.groups.push(uses.map(({ kind, name, path }) => ({ kind, name, source: sourceOf(path) }))) - 1,
    );
  const statementOf = ({ columns, apart, index }: Case): number =>
    remembered(statements, columns, () => {
      const isFile = all.expansion.job(index).queue.source.kind === 'matching';
      return provenance.statements.push({ columns, apart, isFile }) - 1;
    });

  const recipes = new Recipes(all);
  const made = runs.map((each, proc) => {
    if (!each) return void provenance.runs.push(null);
    const own = numbers?.[proc] ?? each.numbers;
    const { command, macros, uses } = recipes.of(each.index, own, deckMacros);
    const run: RunRecord = [
      each.key,
      each.index,
      each.repeat,
      own,
      statementOf(each),
      packRow(each.values),
      uses.map(groupOf),
    ];
    provenance.runs.push(run);
    return { values: command, macros };
  });
  const common = takeCommon(made.filter((each) => each !== undefined));
  return {
    provenance,
    commands: { common, runs: made.map((each) => (each ? { command: each.values, macros: each.macros } : null)) },
  };
}

type Sent = OnDisk & { bytes?: number };

/** For each source, the files that went for it. What no upload stands for, such as a template, is read where it is. */
async function sentFor({ sources }: Provenance, all: Cases, uploads: readonly Upload[]): Promise<Sent[][]> {
  const paths = sources.map(({ path }) => resolve(all.world.folder, path));
  const exact = Map.groupBy(paths.keys(), (place) => paths[place]!);
  const inAnyCase = Map.groupBy(paths.keys(), (place) => paths[place]!.toLowerCase());
  const sent = sources.map(() => new Map<string, Sent>());
  for (const { from, standsFor = from, bytes, isFilled } of uploads) {
    for (const named of isFilled ? [] : [standsFor, ...foldersAbove(standsFor)]) {
      for (const place of exact.get(named) ?? inAnyCase.get(named.toLowerCase()) ?? []) {
        const within = named === standsFor ? '' : relative(named, standsFor).replaceAll(sep, '/');
        sent[place]!.set(standsFor, { within, path: from, bytes });
      }
    }
  }
  const unsent = sources.filter((_, place) => !sent[place]!.size).map(({ path }) => path);
  const found = await findSources(unsent, all.world);
  const isBystander = bystanders(all);
  return sources.map(({ path }, place) => {
    // A folder from which nothing went held only results, unless the jobs read all their files where they are.
    const files = found.get(path)?.filter(({ within }) => !within || !uploads.length || path.includes('$$('));
    return files ?? [...sent[place]!].flatMap(([named, file]) => (file.within && isBystander(named) ? [] : file));
  });
}

export interface Recording extends Recorded {
  /**
   * Reads the large files while `sending` goes on, and then makes sure that no file changed before it had gone. Gives
   * whether the record has changed.
   */
  during(sending: Promise<unknown>): Promise<boolean>;
}

/** How long a submit waits for a large file's digest once its jobs have gone. Until that is known, its stamp stands in. */
const PATIENCE_MS = 2000;

/** Call it just before the plan's files are sent. */
export async function recordPlan(
  all: Cases,
  plan: Plan,
  numbers: JobNumbers[] | undefined,
  digests: Digests,
): Promise<Recording> {
  const runs = plan.jobs.map(({ index }) => all.cases[index]);
  const recorded = outline(all, runs, numbers, await macrosInDecks(plan));
  const files: { path: string; stats: BigIntStats; content: Content }[] = [];
  for (const [place, sent] of (await sentFor(recorded.provenance, all, plan.uploads)).entries()) {
    for (const { within, path } of sent) {
      const stats = statOf(path);
      if (!stats) continue;
      const content: Content = [within, Number(stats.size), digests.known(path, stats) ?? pendingDigest(stats)];
      recorded.provenance.sources[place]!.contents.push(content);
      files.push({ path, stats, content });
    }
  }
  const read = async (some: typeof files): Promise<void> => {
    await Promise.all(some.map(async ({ path, stats, content }) => (content[2] = await digests.of(path, stats))));
    digests.save();
  };
  const unread = files.filter(({ content }) => content[2].includes(' '));
  const { large = [], small = [] } = Object.groupBy(unread, ({ stats }) =>
    stats.size > LARGE_BYTES ? 'large' : 'small',
  );
  await read(small);

  async function during(sending: Promise<unknown>): Promise<boolean> {
    const reading = read(large).catch(() => {});
    await sending;
    if (large.length) await Promise.race([reading, sleep(PATIENCE_MS, undefined, { ref: false })]);
    let hasChanged = large.length > 0;
    for (const { path, stats, content } of files) {
      const now = statOf(path);
      // One that has gone was sent before it went, or the sending failed.
      if (!now || pendingDigest(now) === pendingDigest(stats) || (await hasContent(digests, path, content))) continue;
      [content[2], hasChanged] = [UNKNOWN, true];
    }
    return hasChanged;
  }
  return { ...recorded, during };
}

const COPYING_MS = 600_000;

/** As much of a record as follows from what an earlier release kept: the text, the rows, and the inputs' sizes. */
export async function reconstruct(
  { submissions, jobs }: History,
  files: UserFiles,
  { id, file, choices, createdAt, sentAt }: SubmissionRecord,
): Promise<Recorded> {
  const lists = unlessUnreadable(() => submissions.queue(id).lists) ?? [];
  const world = { ...worldFor(file, stockSubmitter()), seed: 0, lists: new Map(lists) };
  const all = await withFacts(
    world,
    (known) => casesOf(submissions.text(id), known),
    (needs) => findFacts(needs, files),
  );
  // Rows that were not kept are read as they are now, so a run has only the row that its label names.
  const included = [...all.world.facts.text.keys()];
  const isSure = !included.length && all.lists.every(([name]) => world.lists.has(name));
  const byLabel = isSure ? undefined : Map.groupBy(all.cases, ({ row }) => row);
  const sent = jobs.labels(id);
  const runs = sent.map(({ index, label }) => {
    const there = all.cases[index];
    return isSure || (there && (['', label].includes(there.row) || there.key === rowKey(label)))
      ? there
      : byLabel!.get(label)?.[0];
  });
  const numbers = choices.numbers ?? sent.map(({ index }): JobNumbers => all.cases[index]?.numbers ?? [index, index]);
  const recorded = outline(all, runs, numbers, []);
  // In a folder that has since been copied whole, as to a new computer, every file was put there after it was sent.
  const [launched, made] = [sentAt ?? createdAt, Number(statOf(all.world.folder)?.birthtimeMs ?? 0)];
  const digest = unwrittenSince(createdAt, made > launched ? made + COPYING_MS : launched);
  const uploads = unlessUnreadable(() => submissions.planPart(id, 'uploads')) ?? [];
  for (const [place, inputs] of (await sentFor(recorded.provenance, all, uploads)).entries()) {
    recorded.provenance.sources[place]!.contents = inputs.map(({ within, bytes = -1 }) => [within, bytes, digest]);
  }
  const edited =
    all.doc.statements.some(({ kind }) => kind === 'include') &&
    included.find((path) => (statOf(path)?.mtimeMs ?? 0) > createdAt);
  if (edited) recorded.provenance.doubt = { kind: 'command', words: `${basename(edited)} changed` };
  return recorded;
}
