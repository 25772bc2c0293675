// What a text would do to the rules that a pool has already.
import type { Submitter } from '../submit/world.ts';
import { sameName } from '../text.ts';
import { listInWords } from '../words.ts';
import { nameLists, ruleNameOf } from './checks/name-lists.ts';
import { isListMacro, NAMES } from './routing/name-list.ts';
import { readSettings, type Setting, type Settings } from './settings.ts';

export interface Clash {
  /** Otherwise it is what installing is meant to do, or is worth knowing. */
  isHarmful: boolean;
  message: string;
}

type Pool = Pick<Submitter, 'siteRules' | 'ruleFiles' | 'version'>;

const MOST_NAMED = 6;

function some(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length - MOST_NAMED;
  return listInWords(more > 0 ? [...distinct.slice(0, MOST_NAMED), `${more} more`] : distinct);
}

/** The macro that lists a text's rules is named only where nothing else is. */
function named(settings: readonly Setting[]): string {
  return (
    some(settings.flatMap(({ name }) => (isListMacro(name) ? [] : (ruleNameOf(name) ?? name)))) || 'order of rules'
  );
}

const has = (names: readonly string[], name: string): boolean => names.some((each) => sameName(each, name));
const words = ({ raw }: Setting): string => raw.trim().split(/\s+/).join(' ');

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

/** For a text that is saved as `fileName`, in place of any file of that name. The gravest come first. */
export function clashesOf(text: string, fileName: string, { siteRules = '', ruleFiles = {}, version }: Pool): Clash[] {
  const [own, pool] = [readSettings(text, version), readSettings(siteRules, version)];
  const fileOf = (name: string): string | undefined => ruleFiles[name.toUpperCase()];
  const isInOwnFile = ({ name }: Setting): boolean => sameName(fileOf(name)?.split(/[\\/]/).at(-1) ?? '', fileName);
  const differs = (setting: Setting): boolean => words(own.get(setting.name)!) !== words(setting);
  const placeOf = (name: string): string => fileOf(name) ?? 'another file';
  const found: Clash[] = [];
  const report = (isHarmful: boolean, message: string): void => void found.push({ isHarmful, message });

  const inPool = pool.all().filter(({ name }) => !has(nameLists, name));
  const earlier = inPool.filter(isInOwnFile);
  const isNewVersion = earlier.some(({ name }) => isListMacro(name) && own.get(name));
  const dropped = earlier.filter(({ name }) => !own.get(name));
  const changed = earlier.filter((setting) => own.get(setting.name) && differs(setting));
  if (dropped.length)
    report(!isNewVersion, `The pool’s ${fileName} has ${named(dropped)}, which this text would drop.`);
  if (changed.length) report(false, `This text replaces the pool’s ${named(changed)}, set in ${fileName}.`);

  const before = readSettings(without(pool, earlier), version);
  const after = readSettings(before.document.text + text, version);
  const listed = after.list(NAMES);
  const twice = own.list(NAMES).filter((name) => listed.filter((each) => sameName(each, name)).length > 1);
  const shared = inPool.filter((setting) => own.get(setting.name) && !isInOwnFile(setting));
  for (const [file, settings] of Map.groupBy(shared, ({ name }) => placeOf(name))) {
    const replaced = settings.filter(differs);
    const repeated = twice.filter((name) => placeOf(`JOB_TRANSFORM_${name}`) === file);
    const cure = 'Take the old ones out there, or rename the new.';
    if (replaced.length) report(true, `This text would replace the pool’s ${named(replaced)}, set in ${file}. ${cure}`);
    else if (repeated.length)
      report(true, `The pool would run ${some(repeated)} twice, as ${file} has them too. ${cure}`);
    else
      report(false, `${file} has ${named(settings)} too. Take them out there, since the file that is read last wins.`);
  }

  for (const list of nameLists) {
    const lost = before.list(list).filter((name) => !has(after.list(list), name));
    const cure = `To add to the list, start its value with $(${list}).`;
    if (lost.length) report(true, `This text replaces ${list}, which would turn off the pool’s ${some(lost)}. ${cure}`);
  }
  const others = listed.filter((name) => !has(own.list(NAMES), name));
  if (others.length && own.list(NAMES).length) {
    report(
      false,
      `The pool’s ${some(others)} will run as well. “First match wins” holds only among the rules in this text.`,
    );
  }
  return found.toSorted((a, b) => Number(b.isHarmful) - Number(a.isHarmful));
}
