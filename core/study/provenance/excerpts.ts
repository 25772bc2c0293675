// Two outputs may differ in a million lines, which no window can draw. This keeps the first that do, with a few around them.

const MOST_LINES = 200;
const LONGEST_LINE = 300;
const MARGIN = 2;

export interface Excerpts {
  texts: [string, string];
  /** They differ further on too. */
  isCut: boolean;
}

/** How many lines to pass in each until they agree again. Where they don't soon, one of each. */
function nextAgreement(a: string[], b: string[], i: number, j: number): [number, number] {
  for (let passed = 1; passed <= MOST_LINES; passed++) {
    for (let inA = 0; inA <= passed; inA++) {
      if (i + inA < a.length && a[i + inA] === b[j + passed - inA]) return [inA, passed - inA];
    }
  }
  return [Number(i < a.length), Number(j < b.length)];
}

/** A long line is shown from shortly before where it leaves the other. */
function shortened(line: string, other: string = ''): string {
  if (line.length <= LONGEST_LINE) return line;
  let alike = 0;
  while (alike < line.length && line[alike] === other[alike]) alike++;
  const from = Math.max(0, alike - LONGEST_LINE / 2);
  return `${from ? '…' : ''}${line.slice(from, from + LONGEST_LINE)}${from + LONGEST_LINE < line.length ? '…' : ''}`;
}

export function excerptsOf(first: string, second: string): Excerpts {
  const [a, b] = [first.split('\n'), second.split('\n')];
  const kept: [string[], string[]] = [[], []];
  let [i, j, differing] = [0, 0, 0];
  while (i < a.length || j < b.length) {
    const start = j;
    while (j < b.length && a[i] === b[j]) [i, j] = [i + 1, j + 1];
    const isEnd = i === a.length && j === b.length;
    const after = start || differing ? Math.min(start + MARGIN, j) : start;
    const before = isEnd ? j : Math.max(after, j - MARGIN);
    const gap = before > after && !isEnd ? [`⋯ line ${(before + 1).toLocaleString('en')} of B ⋯`] : [];
    const around = [...b.slice(start, after), ...gap, ...b.slice(before, j)].map((line) => shortened(line));
    for (const side of kept) side.push(...around);
    if (isEnd || differing >= MOST_LINES) break;
    const [inA, inB] = nextAgreement(a, b, i, j);
    kept[0].push(...a.slice(i, i + inA).map((line, step) => shortened(line, b[j + step])));
    kept[1].push(...b.slice(j, j + inB).map((line, step) => shortened(line, a[i + step])));
    [i, j, differing] = [i + inA, j + inB, differing + Math.max(inA, inB)];
  }
  return { texts: [kept[0].join('\n'), kept[1].join('\n')], isCut: i < a.length || j < b.length };
}
