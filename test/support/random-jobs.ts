import fc from 'fast-check';

const comparison = fc.constantFrom('<', '<=', '>', '>=', '==', '!=', '=?=', '=!=');
const scope = fc.constantFrom('', 'TARGET.');
const compared = (name, values) =>
  fc
    .tuple(scope, comparison, values, fc.boolean())
    .map(([prefix, operator, value, isReversed]) =>
      isReversed ? `${value} ${operator} ${prefix}${name}` : `${prefix}${name} ${operator} ${value}`,
    );

/** Conditions on the attributes of a grown pool, some of them undefined or in error on some slots. */
export const machineClause = fc.oneof(
  compared('Memory', fc.constantFrom(4000, 8192, '16000.5', 65_000, 'RequestMemory * 2', '"much"')),
  compared('Cpus', fc.constantFrom(2, 8, '16.0', 64, 'RequestCpus', 'MY.Wanted', 'Memory / 2048')),
  compared('Disk', fc.constantFrom(2e8, 7e8, 'KFlops * 300')),
  compared('LoadAvg', fc.constantFrom(0.1, 0.3, 'undefined')),
  compared('OpSys', fc.constantFrom('"LINUX"', '"windows"', '"WINDOWS"', '"WINNT51"')),
  compared('Machine', fc.constantFrom('"pc-00003.example.test"', '"PC-00020.example.test"')),
  compared('HasMatlab', fc.constantFrom('true', 'undefined', 1)),
  fc.constantFrom(
    'HasMatlab',
    'TARGET.NoSuchThing',
    'OpSys',
    'MY.Big',
    'regexp("[05]\\.example", Machine)',
    'member(Cpus, {4, 16})',
    'ifThenElse(OpSys == "LINUX", Memory > 9000, Cpus > 4)',
    'eval("Mips") > 20000',
    '(HasMatlab ?: false)',
  ),
);

const conditionOf = (clause) =>
  fc.letrec((again) => ({
    condition: fc.oneof(
      { maxDepth: 3 },
      clause,
      fc
        .tuple(again('condition'), fc.constantFrom('&&', '||', '||'), again('condition'))
        .map((parts) => `(${parts.join(' ')})`),
      again('condition').map((inner) => `!(${inner})`),
    ),
  })).condition;

/** The commands of a job, by name. */
export const jobCommands = (clause = machineClause) => ({
  requirements: conditionOf(clause),
  request_memory: fc.constantFrom('100', '4 GB', '8192', '8193', '60 GB', 'TARGET.Cpus * 1024'),
  request_cpus: fc.constantFrom(1, 2, 8, 33),
  request_disk: fc.constantFrom('1 MB', '100 GB', '600 GB'),
  '+Wanted': fc.constantFrom(4, 16, 'undefined'),
  '+Big': fc.constantFrom('TARGET.Memory > 30000', 'Mips > 30000', 'true'),
  '+Department': fc.constantFrom('"aero"', '"civil"'),
});

export const linesOf = (commands) =>
  Object.entries(commands)
    .map(([name, value]) => `${name} = ${value}`)
    .join('\n');
