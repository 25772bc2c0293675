// A named rule does nothing until its list names it.
import type { Setting, Settings } from '../../pool/settings.ts';
import { sameName, type Edit, type Range } from '../../text.ts';
import { listInWords } from '../../words.ts';
import { lastListing, nameEdits, NAMES } from '../routing/name-list.ts';
import { bareText, macrosIn, within, type ConfigRule } from './source.ts';

const families = [
  { prefix: 'JOB_TRANSFORM_', notRules: /^NAMES$/i },
  { prefix: 'SUBMIT_REQUIREMENT_', notRules: /^NAMES$|_(?:REASON|IS_WARNING)$/i },
  ...['HOLD', 'RELEASE', 'REMOVE'].map((action) => ({
    prefix: `SYSTEM_PERIODIC_${action}_`,
    notRules: /^NAMES$|(?:^|_)(?:REASON|SUBCODE)$/i,
  })),
];

export const nameLists: string[] = families.map(({ prefix }) => `${prefix}NAMES`);

/** The rule that a setting defines, or belongs to as its reason. */
export function ruleNameOf(setting: string): string | undefined {
  const family = families.find(({ prefix }) => setting.toUpperCase().startsWith(prefix));
  const name =
    family && setting.slice(family.prefix.length).replace(/(?:^|_)(?:REASON|SUBCODE|IS_WARNING)$|^NAMES$/i, '');
  return name || undefined;
}

/** Every rule that the settings define or list. */
export function ruleNamesIn(settings: Settings): string[] {
  const defined = settings.all().flatMap(({ name }) => ruleNameOf(name) ?? []);
  return [...defined, ...nameLists.flatMap((list) => settings.list(list))];
}

/** Where a list spells out a name. Undefined when it is absent, or comes from a macro. */
export function placeInList(settings: Settings, list: string, name: string): Range | undefined {
  const last = lastListing(settings, list);
  for (const { valueRange } of last ? [last, ...settings.get(list)!.assignments.toReversed()] : []) {
    for (const { 0: word, index } of bareText(settings, valueRange).matchAll(/[^\s,]+/g)) {
      if (sameName(word, name)) return within(valueRange, { from: index, to: index + word.length });
    }
  }
  return undefined;
}

function addToList(settings: Settings, list: string, name: string, rule: Setting): Edit {
  const last = lastListing(settings, list);
  const { from } = rule.range;
  if (!last) return { from, to: from, insert: `${list} = $(${list}) ${name}${settings.document.eol}` };
  if (last.block && !last.value) return { ...last.range, insert: `${last.name} = ${name}` };
  const end = last.block ? last.valueRange.to : last.range.to;
  return { from: end, to: end, insert: `${last.value.includes(',') ? ',' : ''} ${name}` };
}

/** The other lists count a name once. */
export const listedTwice: ConfigRule = {
  id: 'rule-listed-twice',
  severity: 'warning',
  step: 'text',
  description: 'A transform that `JOB_TRANSFORM_NAMES` names more than once',
  fix: 'List each once',
  *check({ settings }) {
    const listed = settings.list(NAMES);
    const groups = [...Map.groupBy(listed, (name) => name.toLowerCase()).values()];
    const repeated = groups.filter(({ length }) => length > 1).map(([name]) => name!);
    if (!repeated.length) return;
    yield {
      message: `${NAMES} names ${listInWords(repeated)} more than once. HTCondor runs a rule each time, which can leave a job with no machine.`,
      range: placeInList(settings, NAMES, repeated[0]!) ?? settings.get(NAMES)!.nameRange,
      fixes: [
        {
          label: 'List each once',
          edits: nameEdits(
            settings,
            groups.map(([name]) => name!),
          ),
        },
      ],
    };
  },
};

export const notListed: ConfigRule = {
  id: 'rule-not-listed',
  severity: 'warning',
  step: 'text',
  description: 'A transform, submit requirement or named limit that its `…_NAMES` list lacks',
  fix: 'Add it last',
  *check({ settings }) {
    const macros = new Set(macrosIn(settings.document.text));
    for (const { prefix, notRules } of families) {
      const list = `${prefix}NAMES`;
      const listed = new Set(settings.list(list).map((name) => name.toLowerCase()));
      for (const setting of settings.all()) {
        if (!setting.name.toUpperCase().startsWith(prefix) || !setting.raw) continue;
        const name = setting.name.slice(prefix.length);
        // One that is used as a macro is a part of another rule.
        if (notRules.test(name) || listed.has(name.toLowerCase()) || macros.has(setting.name.toLowerCase())) continue;
        yield {
          message: `${list} does not name ${name}, so HTCondor never uses this rule.`,
          range: setting.nameRange,
          fixes: [{ label: 'Add it to the list', edits: [addToList(settings, list, name, setting)] }],
        };
      }
    }
  },
};

export const notDefined: ConfigRule = {
  id: 'rule-not-defined',
  severity: 'warning',
  step: 'text',
  description: 'A listed name with no rule in this text',
  *check({ settings }) {
    for (const { prefix } of families) {
      const list = `${prefix}NAMES`;
      for (const name of new Set(settings.list(list))) {
        if (settings.get(prefix + name)) continue;
        yield {
          message: `There is no ${prefix}${name} in this text. Unless another file defines it, HTCondor skips the name.`,
          range: placeInList(settings, list, name) ?? settings.get(list)!.nameRange,
        };
      }
    }
  },
};
