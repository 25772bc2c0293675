import { functionNames } from '../../../core/classad/evaluation/functions.ts';

const words = (text) => text.trim().split(/\s+/);
export const quote = (text) => `"${text.replaceAll('"', '\\"')}"`;

/** The ads that the expressions are evaluated in. They hold no backslash, so either string syntax reads them. */
export const myAd = {
  Memory: '2048',
  Load: '0.25',
  Owner: '"alice"',
  Idle: 'true',
  Both: '1',
  Twice: 'Memory * 2',
  Needs: 'Disk > Memory && TARGET.Cpus >= Missing && Twice',
  Items: '{ 1,Memory,2.5,Both }',
  Nested: '[ Both = 5; Up = Memory; Deep = [ x = Both; y = parent.Up; z = Cpus ] ]',
  Circle: 'Circle + 1',
  Across: 'TARGET.Back',
  Wanted: 'Capability >= 7 && Memory > 1000',
};
export const targetAd = {
  Cpus: '8',
  Disk: '100000',
  Both: '2',
  Back: 'TARGET.Across',
  Mine: 'MY.Both * 10 + TARGET.Both + Memory',
  Theirs: '{ Both,Cpus,Owner }',
  First: '[ Capability = 7.5; Id = "a" ]',
  Second: '[ Capability = 6; Id = Cpus ]',
  Gpus: '{ First,Second }',
};

export const binaryOperators = words('|| && ?: | ^ & == != =?= =!= is isnt < <= > >= << >> >>> + - * / %');
const names = [...Object.keys(myAd), ...Object.keys(targetAd), 'Missing', 'bOTH'];

// prettier-ignore
const texts = [
  '', ' ', 'a', 'A', 'abc', 'Abc Def', 'aab abab', 'true', 'FALSE', '12', '-3', ' 4.5e1x', '0x1F', 'inf', '1,2, 3', '1.5;-2', 'a, b,,B ,c',
  'slot1@host', 'é', 'Größe', 'say "hi"', 'C:\\dir\\n1', "it's", "a 'b c' ''", 'B=1 A=\'x y\'', 'B=1;A=x y', '|A=1|B=;', '8.10.1', '8.9.07', '8.09',
  '1 + Memory', '{1,Both}', 'a\tb', ',', ';', ' ,',
];
const leaves = {
  integer: words(
    '0 1 2 3 -1 -2 7 10 63 64 -65 100 3661 90061 1700000000 4294967297 9007199254740993 9223372036854775807 -9223372036854775808',
  ),
  real: words('0.0 -0.0 1.0 0.5 2.5 -3.5 .1 1e3 1.5E-7 123456.789 1e19 1e308 real("INF") real("-INF") real("NaN")'),
  boolean: words('true false TRUE'),
  string: texts.map(quote),
  exception: words('undefined error'),
  list: words('{} {1,2,3} {1.5,undefined,true} {"a","B"} {{1},{}} {[Both=3],[a=2;Capability=8]} Items Theirs Gpus'),
  ad: words('[] [a=1;Both=a+1] [bb=Memory;a="x";A=2;] Nested Nested.Deep First'),
  time: words(`absTime("2024-02-29T13:05:09+01:00") absTime("1999-12-31") absTime(86400,-3600) absTime("20210103T000000Z")
    relTime("1+02:03:04") relTime("-5m3.5s") relTime(90) relTime(-93784) relTime(3725.5) relTime(0.25) relTime("2h")`),
  comparison: words('< <= == != > >= is isnt =?=').map(quote),
  options: ['', 'i', 'I', 'g', 'f', 'ms', 'x', 'ig'].map(quote),
  template: words('x \\0 [\\1] \\2\\1 a\\b').map(quote),
  format: words(
    '%Y-%m-%d %c %a%A%b%B %C%y%G%g %D%F %e%j%k%l %H%I%M%S%p%P %r%R%T %u%w%U%V%W %s %x%X %z%Z %-d%_m%^a%5H %%%q',
  ).map(quote),
};
const patternAtoms = words(
  String.raw`a b A c . \d \w \s \W \b \B ^ $ \A \z [a-c] [^b] [[:upper:]] [\d,] \. \x61 \1 (?i) \Qa.\E é \K \h , ] { \y`,
);

/** The arguments each function is meant for; `?` marks those that may be left off. */
const signatures = [
  [/^(regexp)$/, 'pattern string options?'],
  [/^regexpMember/, 'pattern list options?'],
  [/^stringList_/, 'pattern string string? options?'],
  [/^(regexps|replace)/, 'pattern string template options?'],
  [/^stringList(Size|Sum|Avg|Min|Max)|^split$|^mergeEnv|^userHome/, 'string string?'],
  [/^stringList|^userMap/, 'string string string?'],
  [/^(str.?cmp|version(cmp|..))$/, 'string string'],
  [/^version_/, 'string string string'],
  [/^(split...*Name|to|env|eval$)/, 'string'],
  [/^substr/, 'string integer integer?'],
  [/^argsToList/, 'string integer?'],
  [/^listToArgs/, 'list integer?'],
  [/^(sum|avg|min|max)/, 'list'],
  [/ember$|^countM|^evalIn/, 'any list'],
  [/Compare$/, 'comparison list any'],
  [/^(pow|quantize)/, 'any any'],
  [/^(get|splitTime)/, 'time'],
  [/^formatTime/, 'time format?'],
  [/^absTime/, 'any integer?'],
  [/^(strcat|join)/, 'any any? any?'],
  [/^ifThenElse/, 'any any any'],
  [/^unparse/, 'name'],
  [/^unresolved/, 'name pattern?'],
  [/./, 'any'],
];

/** Calls whose value changes from one run to the next are asked only for what stays the same. */
const unsteady = {
  time: 'time() > 1700000000',
  currentTime: 'currentTime() > absTime(0)',
  dayTime: 'dayTime() < relTime(86400)',
  timeZoneOffset: 'timeZoneOffset()',
};

/** Seeded expressions over every operator and function, with operands of the right type and of every wrong one. */
export function randomExpressions(seed, count) {
  let state = seed;
  const below = (limit) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  const pick = (choices) => choices[below(choices.length)];
  const several = (most, make) => Array.from({ length: below(most + 1) }, make);
  const name = () => pick(['', '', '', 'MY.', 'TARGET.']) + pick(names);

  const pattern = (depth) =>
    Array.from({ length: 1 + below(3) }, () => {
      const group = () => `(${pick(['', '', '', '?:', '?=', '?!', '?<=', '?>', '?i:'])}${pattern(depth - 1)})`;
      const atom = depth > 0 && below(3) === 0 ? group() : pick(below(2) ? patternAtoms.slice(0, 7) : patternAtoms);
      return atom + (below(3) ? '' : pick(words('* + ? *? +? ++ {2} {1,2} |')));
    }).join('');

  const operand = (type, depth) => {
    if (type === 'any' || below(7) === 0) return expression(depth);
    if (type === 'pattern') return quote(pattern(1));
    return type === 'name' ? name() : pick(leaves[type]);
  };

  const call = (depth) => {
    const callee = pick(functionNames);
    if (callee in unsteady) return `(${unsteady[callee]})`;
    const types = words(signatures.find(([applies]) => applies.test(callee))[1]);
    while (types.at(-1).endsWith('?') && below(2)) types.pop();
    const args = below(25) ? types.map((type) => operand(type.replace('?', ''), depth)) : ['1', ...several(3, name)];
    // A literal that is no time would not parse.
    if (/^(abs|rel)Time/.test(callee)) args[0] = `(${args[0]})`;
    const text = `${below(15) ? callee : callee.toUpperCase()}(${args.join(', ')})`;
    return callee === 'random' ? `isReal(${text})` : text;
  };

  const expression = (depth) => {
    const inner = () => expression(depth - 1);
    const kind = depth <= 0 ? 0 : below(20);
    if (kind < 3)
      return below(6)
        ? pick(leaves[pick(words('integer integer real boolean string string exception list ad time'))])
        : name();
    if (kind < 11) return call(depth - 1 - below(2));
    if (kind < 15) return `${inner()} ${pick(binaryOperators)} ${inner()}`;
    if (kind < 16) return `${pick([...'+-!~'])}(${inner()})`;
    if (kind < 17) return `(${inner()} ? ${inner()} : ${inner()})`;
    if (kind < 18) return `{${several(3, inner).join(', ')}}${pick(['', '[0]', '[1]', '.Both'])}`;
    if (kind < 19) return `[a = ${inner()}; Both = ${inner()}]${pick(['', '.a', '.Both', '["A"]', '.Memory'])}`;
    return `(${operand(pick(['list', 'ad']), depth - 1)})${below(2) ? `[${operand('integer', 0)}]` : `.${pick(names)}`}`;
  };

  return Array.from({ length: count }, () => expression(pick([1, 1, 1, 2, 2, 3])));
}
