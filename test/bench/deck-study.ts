import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const nodes = (count) =>
  Array.from(
    { length: count },
    (_, node) => `GRID    ${String(node + 1).padStart(8)}             0.0     0.0     0.0  \n`,
  ).join('');

/** 100 KB, with a macro at its start, in its middle and at its end. */
const deck = `$ Case $(case)\n${nodes(1004)}PSHELL         1       1$REAL(t,%8.3f)\n${nodes(1004)}FORCE          1$INT(load,%8d)\n`;

const text = `executable = solve.sh
initialdir = runs/$(case)
transfer_input_files = deck.inp
output = job.out
# perch-fill: deck.inp
queue case, t, load from cases.txt
`;

/** Writes a study in which every case has other values, and gives its submit file. */
export function deckStudy(folder, cases) {
  const rows = Array.from({ length: cases }, (_, row) => `LC${row}, ${(row + 1) / 8}, ${100 + row}\n`).join('');
  for (const [name, content] of Object.entries({ 'study.sub': text, 'deck.inp': deck, 'cases.txt': rows }))
    writeFileSync(join(folder, name), content);
  writeFileSync(join(folder, 'solve.sh'), '#!/bin/sh\n', { mode: 0o755 });
  return join(folder, 'study.sub');
}
