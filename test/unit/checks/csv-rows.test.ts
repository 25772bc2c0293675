import { expect, test } from 'vitest';
import { parseDocument } from '../../../core/submit/document.ts';
import { findQueue } from '../../../core/submit/edit.ts';
import { listedTable, listedText } from '../../../core/forms/sweep/delimited.ts';
import { withoutAsking } from '../../../core/forms/sweep/understand.ts';
import { diagnose } from '../../support/checks.ts';

const job = (queue) => `executable = solve\nqueue ${queue}\n`;
const onQueue = async (queue, text) => {
  const files = { solve: '#!/bin/sh\n', [queue.split(' ').at(-1)]: text };
  return (await diagnose(job(queue), { files })).filter(({ line, rule }) => line === 2 && rule !== 'unused-column');
};

function asTable(statement, text) {
  const queue = findQueue(parseDocument(job(statement)));
  const table = withoutAsking(listedText(queue, text), { way: 'append', table: listedTable(queue), taken: [] });
  return table && [table.columns, ...table.rows].map((row) => row.join('|'));
}

const two = 'name,load from cases.csv';
const meant = ['name|load', 'wing|10', 'tail|20'];

// The last is the table that one click gives, and is absent where a question comes first.
test.each([
  [two, 'name,load\r\nwing,10\r\ntail,20\r\n', /heading becomes a job: “name,load”/, meant],
  [two, 'Case,Load (kN)\nwing,10\ntail,20\n', /heading.*“Case,Load \(kN\)”/, meant],
  [two, 'load,name\n10,wing\n20,tail\n', /heading/],
  [two, 'wing,10\ntail,20\n,\n,\n\n', /2 empty rows become jobs, such as “,” in row 3/, meant],
  ['name,load,k from cases.csv', 'wing,10,a\ntail,20,b\n,,\n,,\n', /“,,”/, ['name|load|k', 'wing|10|a', 'tail|20|b']],
  [two, 'wing;10\ntail;20\n', /semicolons separate nothing, so \$\(name\) gets “tail;20”/, meant],
  [two, 'wing;10,5\ntail;20,5\n', /semicolons/],
  [two, 'name;load\nwing;10\ntail;20\n;\n', /semicolons.*heading.*1 empty row/, meant],
  [
    two,
    'wing,10\nleft tail,20\n',
    /space splits “left tail” in row 2, so \$\(name\) gets “left”/,
    meant.with(2, 'left tail|20'),
  ],
  [two, '"wing, left",10\ntail,20\n', /quotes|splits/, meant.with(1, 'wing, left|10')],
  [two, '"wing",10\n"tail",20\n', /quotes/, meant],
  [two, 'wing,10,5\ntail,20\n', /row 1 has more cells/],
  [two, 'name,load\nwing,$(Process)\ntail,20\n', /heading/],
  ['name,load from [1:] cases.csv', 'name;load\nwing;10\ntail;20\n', /: semicolons[^;]*;20”\.$/, meant],
  ['name,load from list.txt', 'wing\t10\nleft tail\t20\n', /space splits/, meant.with(2, 'left tail|20')],
  ['name,load from list.txt', 'name load\nwing 10\ntail 20\n', /heading/, meant],
  ['mesh from list.txt', 'File\na, b.dat\nc.dat\n', /heading/, ['mesh', 'a, b.dat', 'c.dat']],
])('queue %s, with %j, gets one notice and a fix', async (queue, text, says, table = undefined) => {
  const fileFix = { kind: 'read-as-table', path: `/runs/wing/${queue.split(' ').at(-1)}` };
  expect(await onQueue(queue, text)).toMatchObject([
    { rule: 'csv-rows', message: expect.stringMatching(says), fileFix },
  ]);
  expect(asTable(queue, text)).toEqual(table);
});

test.each([
  [two, 'wing,10\ntail,20\n'],
  [two, 'wing, left side\ntail, right side\n'],
  [two, 'wing,a;b\ntail,c;d\n'],
  ['name,load from [1:] cases.csv', 'name,load\nwing,10\ntail,20\n'],
  ['name,rest from list.txt', 'wing -x 1,2\ntail -x 3,4\n'],
  ['name,rest from list.txt', 'wing, 1, 2\ntail, 3, 4\n'],
  ['name from list.txt', 'model\nwing\ntail\n'],
  ['line from cases.csv', 'a b;c,d\ne f;g,h\n'],
])('queue %s, with %j, is as it was meant', async (queue, text) => expect(await onQueue(queue, text)).toEqual([]));

test('the error that a cell’s quotes cause in the arguments is part of that notice', async () => {
  const text = `executable = solve\narguments = $(name) $(load)\nqueue ${two}\n`;
  const files = { solve: '#!/bin/sh\n', 'cases.csv': '"wing, left",10\ntail,20\n' };
  const faults = (await diagnose(text, { files })).filter(({ severity }) => severity !== 'info');
  expect(faults).toMatchObject([{ rule: 'csv-rows', severity: 'error' }]);
});

test.each([
  'transfer_input_files = $(name)',
  'initialdir = $(name)\ntransfer_input_files = ./',
  'request_memory = $(load) MB',
])('a heading that reaches %s is one notice', async (line) => {
  const text = `executable = solve\n${line}\nqueue ${two}\n`;
  const files = { solve: '#!/bin/sh\n', 'a.d/x': '', 'b.d/x': '', 'cases.csv': 'name,load\na.d,10\nb.d,20\n' };
  const faults = async (job) => (await diagnose(job, { files })).filter(({ severity }) => severity === 'error');
  expect(await faults(text)).toMatchObject([{ rule: 'csv-rows', fileFix: { kind: 'read-as-table' } }]);
  expect((await faults(`# perch-ignore: csv-rows\n${text}`))[0].rule).not.toBe('csv-rows');
});
