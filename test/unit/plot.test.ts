import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { plotValues } from '../../core/study/plot/points.ts';
import { firstChoice, studyPoints } from '../../core/study/plot/series.ts';
import { caseStates } from '../../core/study/standing.ts';
import { fullView, lineOf, nearest, neighbour, placeOf, symbolsOf } from '../../renderer/ui/plot/figure.ts';
import { fullRange, ticksOf, zoomed } from '../../renderer/ui/plot/scale.ts';

const labels = (axis, values, most = 6) => ticksOf(axis, fullRange(axis, [values]), most).map(({ label }) => label);

describe('an axis', () => {
  test('writes small, close and large numbers with all their digits', () => {
    expect(labels({}, [0, 3e-7], 4)).toEqual(['0', '1e-7', '2e-7', '3e-7']);
    expect(labels({}, [1000000.1, 1000000.3], 3)).toEqual(['1000000.1', '1000000.2', '1000000.3']);
    expect(labels({}, [2e11, 2.1e11], 3)).toEqual(['2e11', '2.05e11', '2.1e11']);
    expect(labels({ isLog: true }, [1e-30, 1], 4)).toEqual(['1e-30', '1e-20', '1e-10', '1e0']);
    expect(labels({ isLog: true }, [1, 50])).toEqual(['1', '2', '5', '10', '20', '50']);
    expect(labels({ categories: ['steel', '<b>'] }, [])).toEqual(['steel', '<b>']);
  });

  test('has different labels, each where its number lies, at any size and zoom', () => {
    const number = fc.tuple(fc.integer({ min: -9999, max: 9999 }), fc.integer({ min: -40, max: 40 }));
    const property = fc.property(
      number,
      fc.integer({ min: -18, max: 6 }),
      fc.boolean(),
      ([digits, power], by, isLog) => {
        const least = (isLog ? Math.abs(digits) + 1 : digits) * 10 ** power;
        const axis = { isLog };
        const range = fullRange(axis, [[least, least + Math.abs(least) * 10 ** by]]);
        const ticks = ticksOf(axis, range, 6);
        expect(ticks.length).toBeGreaterThan(1);
        expect(ticks.length).toBeLessThan(12);
        expect(new Set(ticks.map(({ label }) => Number(label))).size).toBe(ticks.length);
        for (const { place, label } of ticks) {
          const at = isLog ? Math.log10(Number(label)) : Number(label);
          expect((at - range[0]) / (range[1] - range[0])).toBeCloseTo(place, 6);
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test('zooms no further out than its points', () => {
    expect(zoomed([0, 10], [0.2, 0.4], [0, 10])).toEqual([2, 4]);
    expect(zoomed([2, 4], [-2, -1], [0, 10])).toEqual([0, 2]);
    expect(zoomed([2, 4], [-9, 9], [0, 10])).toEqual([0, 10]);
  });
});

describe('a figure', () => {
  const size = { width: 200, height: 100 };
  const x = Array.from({ length: 100_000 }, (_, at) => at);
  const y = x.map((at) => (at === 777 ? 9 : at === 50_000 ? NaN : Math.sin(at)));
  const figure = { x: {}, y: {}, series: [{ x, y }] };
  const view = fullView(figure);
  const spike = placeOf(figure, view, { series: 0, at: 777 });

  test('draws no more than its pixels can show, and keeps a spike and a gap', () => {
    const line = lineOf(figure, view, { x, y }, size);
    expect(line.length).toBeLessThan(4 * size.width);
    expect(line).toContainEqual(spike);
    expect(line.filter(([across]) => Number.isNaN(across))).toHaveLength(2);
    const [symbols] = symbolsOf(figure, view, size, false);
    expect(symbols.length / 3).toBeLessThan(2000);
    expect(symbols).toContain(spike[1]);
  });

  test('shares a crowded picture among its series as their points do, but shows every cross', () => {
    const cloud = (from, to) => ({
      x: x.slice(from, to).map((at) => Math.sin(at * at)),
      y: y.slice(from, to).map(Math.asin),
    });
    const series = [cloud(1000, 31_000), cloud(31_000, 41_000), { x: [0], y: [0], isCrossed: true }];
    const crowd = { ...figure, series };
    const [most, few, crosses] = symbolsOf(crowd, fullView(crowd), size, true).map(({ length }) => length / 3);
    expect(few / (most + few)).toBeCloseTo(0.25, 1);
    expect(crosses).toBe(1);
  });

  test('finds a point by the pointer, and each in turn by the keys', () => {
    expect(nearest(figure, view, [spike[0] + 0.01, spike[1]], size, 16)).toEqual({ series: 0, at: 777 });
    expect(nearest(figure, view, [0.5, 0.9], size, 16)).toBeUndefined();
    const series = { x: [3, 1, NaN, 1], y: [1, 1, NaN, 2] };
    expect([undefined, 1, 3, 0].map((from) => neighbour(series, from, 1))).toEqual([1, 3, 0, undefined]);
  });
});

describe('a study’s plot', () => {
  function plotOf(table, choice = {}, states = {}) {
    const columns = Object.entries(table).map(([id, cells]) => ({
      id,
      name: id,
      kind: id === 'tip' ? 'value' : 'parameter',
      varies: new Set(cells).size > 1,
      distinct: new Set(cells).size,
      isNumeric: cells.some((cell) => typeof cell === 'number'),
    }));
    const chosen = { ...firstChoice(columns), ...choice };
    const ids = [chosen.x, chosen.y, chosen.group].filter(Boolean);
    const cells = {
      states: table.tip.map((_, at) => caseStates.indexOf(states[at] ?? 'succeeded')),
      columns: ids.map((id) => plotValues(table[id], id === 'tip')),
    };
    const points = studyPoints(cells, chosen, columns);
    const series = points.series.filter(({ x }) => x.length).map(({ name, x, y }) => [name, [...x], [...y]]);
    return { ...points, chosen, series };
  }

  test('opens on a value against the first number that varies, with a line for each setting of a second', () => {
    const table = {
      case: [...'ABCD'],
      length: [1, 1, 1, 1],
      load: [20, 10, 20, 10],
      t: [2, 2, 1, 1],
      tip: [4, 2, 8, 6],
    };
    expect(plotOf(table)).toMatchObject({
      chosen: { x: 'load', y: 'tip', group: 't' },
      isJoined: true,
      leftOut: '',
      series: [
        ['t = 1', [10, 20], [6, 8]],
        ['t = 2', [10, 20], [2, 4]],
      ],
    });
    expect(plotOf(table, { group: '' }).isJoined).toBe(false);
    expect(plotOf({ load: [1, 2, 3], t: [0.3, 0.1, 0.2], tip: [1, 2, 3] }).isJoined).toBe(false);
  });

  test('leaves out what it can’t show, never at zero, and says why', () => {
    const table = { load: [1, 2, 3, 4, 5, 6, 7], tip: [1, null, null, 4, 0, 'NaN', null] };
    const states = { 1: 'running', 3: 'failed', 6: 'out-of-date' };
    expect(plotOf(table, { logY: true }, states)).toMatchObject({
      series: [['tip', [1], [1]]],
      leftOut:
        'Left out: 1 not ended, 1 with no tip, 1 failed, 1 whose tip is zero or negative, which a log axis can’t show, 1 whose tip is not a number and 1 out of date.',
    });
    expect(plotOf(table, { showsFailed: true }, states).series).toEqual([
      ['tip', [1, 5], [1, 0]],
      ['Failed', [4], [4]],
    ]);
  });

  test('takes text as categories, and many settings in ranges with a line for each', () => {
    expect(plotValues(['fine', 2, null, 'fine'])).toEqual({
      texts: ['fine', '2'],
      numbers: Float64Array.of(0, 1, NaN, 0),
    });
    const rows = Array.from({ length: 20 }, (_, at) => at);
    const table = { load: rows.map((at) => at % 2), t: rows.map((at) => at >> 1), tip: rows };
    const { series } = plotOf(table, { group: 't' });
    expect(series).toHaveLength(5);
    expect(series[1]).toEqual(['t 2 to 3', [0, 1, NaN, 0, 1], [4, 5, NaN, 6, 7]]);
    const named = plotOf({ ...table, t: rows.map((at) => `M${at}`) }, { group: 't' });
    expect([named.series.at(-1)[0], named.drawn]).toEqual(['13 others', 20]);
  });
});
