import fc from 'fast-check';

const pick = (...choices) => fc.constantFrom(...choices);
const text = (parts, ...values) =>
  fc.tuple(...values).map((filled) => parts.reduce((all, part, index) => all + filled[index - 1] + part));

/** A job starts with the first four, of which ZzRow differs from job to job. */
const attribute = pick('ZzCount', 'ZzWord', 'ZzSum', 'ZzRow', 'ZzNew', 'ZzMark', 'zzmark', 'ZZCOUNT', 'ZzOther');
const read = fc.oneof(attribute, pick('RequestMemory', 'RequestCpus', 'ProcId', 'MY.ZzCount', 'TARGET.ZzRow', 'Owner'));
const constant = pick('1', '7', '-3', '2.5', 'true', 'false', 'undefined', '"red"', '"a b"', '{ 1, "x" }', '"c:\\\\t"');

const test = fc.oneof(
  text`${read} ${pick('<', '>', '==', '!=', '=?=', '=!=')} ${pick('1', '3', '200', '"red"')}`,
  text`${read} ${pick('is', 'isnt')} undefined`,
  text`${pick('', '!')}${read}`,
  pick('true', 'GlobalJobId isnt undefined', 'JobFactoryId is undefined', 'regexp("^r", ZzWord)'),
);
const condition = fc.oneof(test, text`${test} ${pick('&&', '||')} ${test}`);

const expression = fc.oneof(
  constant,
  text`${read} ${pick('+', '*', '?:')} ${pick('1', '2', '0.5')}`,
  text`strcat(${read}, "-", ${pick('"x"', '4')})`,
  text`ifThenElse(${test}, ${constant}, ${read})`,
);
const withMacros = fc.oneof(
  { weight: 2, arbitrary: expression },
  text`${pick('$(MY.', '$(my.')}${attribute}${pick(')', ':9)', ') + 1')}`,
  text`"$(MY.${pick('ZzWord', 'ZzRow', 'Owner')})/${pick('$(tmp)', '$(tmp:none)', '$(ZZ_SITE)')}"`,
  pick('$(tmp)', '$(ZZ_SITE) * 2', '$INT(ZZ_SITE)', '$(IsLinux)', '$(IsClusterAd)', '$(LateMaterialization)', '1 +'),
);

const edit = fc.oneof(
  {
    weight: 6,
    arbitrary: text`${pick('SET', 'set', 'DEFAULT', 'EVALSET')} ${attribute} ${pick('', '= ')}${withMacros}`,
  },
  { weight: 2, arbitrary: text`${pick('COPY', 'RENAME')} ${attribute} ${attribute}` },
  text`DELETE ${fc.oneof(attribute, pick('/^zz(new|word)$/', '/^ZzOld/'))}`,
  text`${pick('COPY', 'RENAME')} ${pick('/^Zz(Count|Row)$/', '/^zz(m.*)/', '/^Zz(S)(x)?/')} ${pick('ZzOld\\1', 'ZzOld_\\0')}`,
  text`EVALMACRO tmp ${pick('', '= ')}${expression}`,
  text`tmp = ${pick('5', '$(tmp:1) + 1', 'ZzCount')}`,
  pick('EVALSET RequestMemory RequestMemory * 2', 'SET Requirements ($(MY.Requirements)) && TARGET.ZzNode', '# note'),
);
const statement = fc.oneof(
  { weight: 10, arbitrary: edit },
  text`EVALMACRO c = (${condition}) =?= true\nif ${pick('', '! ')}$(c)\n${edit}\nelif defined MY.${attribute}\n${edit}\nelse\n${edit}\nendif`,
  text`if ${pick('version >= 9.0', 'defined tmp', 'ZzSet >= 0', '! ZzSet >= 0', '$(ZZ_UNSET)')}\n${edit}\nendif`,
);

const oldField = fc.oneof(
  text`${pick('set_', 'eval_set_', 'Set_')}${attribute} = ${fc.oneof(expression, pick('$(ZZ_SITE)', 'Own + 1', 'Own * TARGET.ZzRow'))}`,
  text`copy_${attribute} = "${attribute}"`,
  text`delete_${attribute} = ${pick('true', 'false')}`,
);

/** A rule's body, for the jobs whose ZzSet is `set` alone. */
function rule(set) {
  const guard = fc.oneof(fc.constant(''), text` && (${condition})`).map((more) => `ZzSet =?= ${set}${more}`);
  const lines = fc.array(statement, { minLength: 1, maxLength: 5 }).map((all) => all.join('\n'));
  const fields = fc.array(oldField, { minLength: 1, maxLength: 4 }).map((all) => all.join(';\n'));
  return fc.oneof(
    { weight: 12, arbitrary: text`REQUIREMENTS ${guard}\n${lines}` },
    {
      weight: 5,
      arbitrary: text`[ Own = 4; ${fields};\nRequirements = ${guard}${pick('', ' && Own > 3')} ]${pick('', ' [ set_ZzSecond = 1 ]')}`,
    },
    text`${lines}\nREQUIREMENTS ${guard}${pick('', ' && $(ZZ_SITE)')}`,
  );
}

/** The settings of one rule set, with the names listed in another order than they are defined. */
export function randomRules(seed, set) {
  const [bodies] = fc.sample(fc.array(rule(set), { minLength: 2, maxLength: 6 }), {
    seed: seed + set,
    numRuns: 1,
    unbiased: true,
  });
  return ruleSet(set, bodies);
}

export function ruleSet(set, bodies) {
  const names = bodies.map((_, index) => `S${set}R${index}`);
  const blocks = bodies.map((body, index) => `JOB_TRANSFORM_${names[index]} @=end\n${body}\n@end`);
  return [...blocks.toReversed(), `JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) ${names.join(', ')}`].join('\n');
}
