// What a text would do to the rules that a pool has already.
import { readSettings, type Setting, type Settings } from '../../pool/settings.ts';
import type { Submitter } from '../../submit/world.ts';
import { sameName } from '../../text.ts';
import { fewInWords } from '../../words.ts';
import { nameLists, ruleNameOf } from '../checks/name-lists.ts';
import { isListMacro, NAMES } from '../routing/name-list.ts';

export interface InstallClash {
  /** Otherwise it is what installing is meant to do, or is worth knowing. */
  isHarmful: boolean;
  message: string;
}

type Pool = Pick<Submitter, 'siteRules' | 'ruleFiles' | 'version'>;

const some = (names: readonly string[]): string => fewInWords([...new Set(names)], 7);

/** The macro that lists a text's rules is named only where nothing else is. */
function named(settings: readonly Setting[]): string {
  return (
    some(settings.flatMap(({ name }) => (isListMacro(name) ? [] : (ruleNameOf(name) ?? name)))) || 'order of rules'
  );
}

const has = (names: readonly string[], name: string): boolean => names.some((each) => sameName(each, name));
const words = ({ raw }: Setting): string => raw.trim().split(/\s+/).join(' ');

const nameOfFile = (path: string | undefined): string => path?.split(/[\\/]/).at(-1) ?? '';

/** HTCondor reads its main file, then the folder in the order of its names, and then the local file. */
function isReadAfter(path: string | undefined, fileName: string): boolean {
  const name = nameOfFile(path);
  if (sameName(name, fileName) || sameName(name, 'condor_config')) return false;
  return sameName(name, 'condor_config.local') || name > fileName;
}

/** The pool's rules as they would be with one file's settings taken away. */
function without(pool: Settings, gone: readonly Setting[]): string {
  const isGone = (name: string): boolean => gone.some((setting) => sameName(setting.name, name));
  const lines = pool.all().flatMap(({ name, range }) => {
    if (!has(nameLists, name)) return isGone(name) ? [] : [pool.document.text.slice(range.from, range.to)];
    const prefix = name.slice(0, -'NAMES'.length);
    const kept = pool.get(name)!.raw.split(/[\s,]+/);
    return [`${name} = ${kept.filter((word) => !isGone(/^\$\((\w+)\)$/.exec(word)?.[1] ?? prefix + word)).join(' ')}`];
  });
  return `${lines.join('\n')}\n`;
}

interface Installing {
  fileName: string;
  fileOf(setting: string): string | undefined;
  own: Settings;
  pool: Settings;
  /** The pool's settings in the file that the text replaces, and those in other files that it sets too. */
  earlier: Setting[];
  shared: Setting[];
  /** The pool without that file, and then with the text. */
  before: Settings;
  after: Settings;
}

const harm = (message: string): InstallClash => ({ isHarmful: true, message });
const note = (message: string): InstallClash => ({ isHarmful: false, message });

function changedBy(own: Settings, settings: readonly Setting[]): Setting[] {
  return settings.filter((setting) => own.get(setting.name) && words(own.get(setting.name)!) !== words(setting));
}

function* inOwnFile({ fileName, own, earlier }: Installing): Generator<InstallClash> {
  const isNewVersion = earlier.some(({ name }) => isListMacro(name) && own.get(name));
  const dropped = earlier.filter(({ name }) => !own.get(name));
  const changed = changedBy(own, earlier);
  const loss = `The pool’s ${fileName} has ${named(dropped)}, which this text would drop.`;
  if (dropped.length) yield isNewVersion ? note(loss) : harm(loss);
  if (changed.length) yield note(`This text replaces the pool’s ${named(changed)}, set in ${fileName}.`);
}

function* inOtherFiles({ fileName, fileOf, own, pool, shared, after }: Installing): Generator<InstallClash> {
  const cure = 'Remove it there, or use another name here.';
  const twice = own.list(NAMES).filter((name) => after.list(NAMES).filter((each) => sameName(each, name)).length > 1);
  const isReordered = after.list(NAMES).join() !== pool.list(NAMES).join();
  for (const [path, settings] of Map.groupBy(shared, ({ name }) => fileOf(name))) {
    const file = path ?? 'another file';
    const replaced = changedBy(own, settings);
    const repeated = twice.filter((name) => fileOf(`JOB_TRANSFORM_${name}`) === path);
    if (replaced.length) yield harm(`This text would replace the pool’s ${named(replaced)}, set in ${file}. ${cure}`);
    else if (repeated.length) yield harm(`The pool would run ${some(repeated)} twice: ${file} has a copy. ${cure}`);
    else if (isReordered && path === fileOf(NAMES) && isReadAfter(path, fileName))
      yield harm(
        `${file} is read after this text, and has ${named(settings)} too. Remove that copy, or its order stands.`,
      );
    else yield note(`The pool has ${named(settings)} in ${file} too. Remove that copy: the last one read wins.`);
  }
}

function* turnedOff({ shared, before, after }: Installing, list: string): Generator<InstallClash> {
  const lost = before.list(list).filter((name) => !has(after.list(list), name));
  const sharedList = list === NAMES && shared.find(({ name }) => isListMacro(name));
  const cure = sharedList
    ? `Both texts call their list ${sharedList.name}. To keep both, change that number in this one.`
    : `To add to the list, start its value with $(${list}).`;
  if (lost.length) yield harm(`This text replaces ${list}, which would turn off the pool’s ${some(lost)}. ${cure}`);
}

/** Whether a later file adds to a list or replaces it shows only once the text is installed. */
function* overruled(
  { fileName, fileOf, own, pool, earlier, shared }: Installing,
  list: string,
): Generator<InstallClash> {
  if (!own.list(list).length || !isReadAfter(fileOf(list), fileName)) return;
  // A file that has a copy of these rules is named for that. Adding its list to this one would run them twice.
  if (shared.some(({ name }) => fileOf(name) === fileOf(list))) return;
  const inFile = earlier.flatMap(({ name }) => ruleNameOf(name) ?? []);
  const installed = own.list(list).filter((name) => has(inFile, name));
  const cure = `its ${list} must start with $(${list}).`;
  if (!installed.length) yield note(`${fileOf(list)} is read after this text. For these rules to count, ${cure}`);
  else if (installed.every((name) => !has(pool.list(list), name))) {
    yield harm(`The pool has ${some(installed)}, but ${fileOf(list)} turns them off: ${cure}`);
  }
}

function* alongside({ own, after }: Installing): Generator<InstallClash> {
  const others = after.list(NAMES).filter((name) => !has(own.list(NAMES), name));
  if (!others.length || !own.list(NAMES).length) return;
  yield note(`The pool’s ${some(others)} will run as well. “First match wins” holds only within this text.`);
}

/** For a text that is saved as `fileName`, in place of any file of that name. The gravest come first. */
export function clashesOf(
  text: string,
  fileName: string,
  { siteRules = '', ruleFiles = {}, version }: Pool,
): InstallClash[] {
  const [own, pool] = [readSettings(text, version), readSettings(siteRules, version)];
  const fileOf = (name: string): string | undefined => ruleFiles[name.toUpperCase()];
  const rules = pool.all().filter(({ name }) => !has(nameLists, name));
  const earlier = rules.filter(({ name }) => sameName(nameOfFile(fileOf(name)), fileName));
  const shared = rules.filter((setting) => own.get(setting.name) && !earlier.includes(setting));
  const before = readSettings(without(pool, earlier), version);
  const after = readSettings(before.document.text + text, version);
  const installing = { fileName, fileOf, own, pool, earlier, shared, before, after };
  return [
    ...inOwnFile(installing),
    ...inOtherFiles(installing),
    ...nameLists.flatMap((list) => [...turnedOff(installing, list), ...overruled(installing, list)]),
    ...alongside(installing),
  ].sort((a, b) => Number(b.isHarmful) - Number(a.isHarmful));
}
