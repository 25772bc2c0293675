<!-- @component Any column of a study's table against any other, grouped by a third. -->
<script lang="ts">
  import * as v from 'valibot';
  import type { PlotCells, PlotColumn } from '../../../core/study/plot/points.ts';
  import { firstChoice, studyPoints, type PlotChoice } from '../../../core/study/plot/series.ts';
  import { dirname } from '../../../core/submit/paths.ts';
  import { plural } from '../../../core/words.ts';
  import { computer } from '../../state/computer.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import { Kept } from '../../state/memory.svelte.ts';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Plot from '../../ui/Plot.svelte';
  import type { Figure, Point } from '../../ui/plot/figure.ts';
  import Select from '../../ui/Select.svelte';
  import PictureButtons from './PictureButtons.svelte';

  interface Props {
    /** The submit file. */
    studyKey: string;
    columns: PlotColumn[];
    load: (ids: string[]) => Promise<PlotCells>;
    /** It changes when the rows do. */
    version: unknown;
    selected: number | null;
    onselect: (id: number) => void;
    labelOf?: (id: number) => Promise<string>;
  }

  let { studyKey, columns, load, version, selected, onselect, labelOf }: Props = $props();

  const [text, flag] = [v.string(), v.boolean()];
  const keptSchema = v.partial(
    v.object({ x: text, y: text, group: text, logX: flag, logY: flag, showsFailed: flag, isJoined: flag }),
  );
  const kept = $derived(new Kept(`plot ${studyKey}`, keptSchema, {}));
  const columnOf = (id: string | undefined): PlotColumn | undefined => columns.find((column) => column.id === id);
  const first = $derived(firstChoice(columns));
  const x = $derived(columnOf(kept.value.x)?.id ?? first.x);
  const y = $derived(columnOf(kept.value.y)?.id ?? first.y);
  const group = $derived(
    kept.value.group === ''
      ? ''
      : (columnOf(kept.value.group)?.id ?? ([x, y].includes(first.group) ? '' : first.group)),
  );
  const switches = $derived({ logX: false, logY: false, showsFailed: false, ...kept.value });
  const choose = (change: Partial<PlotChoice>): void => void (kept.value = { ...kept.value, ...change });
  const chooseColumn = (change: Partial<PlotChoice>): void => choose({ ...change, isJoined: undefined });

  // The names stay with the cells that were loaded for them, so that no axis is ever misnamed.
  const loaded = latestAnswer(async () => {
    void version;
    const asked = { ids: { x, y, group }, columns };
    return x ? { ...asked, cells: await load([x, y, group].filter(Boolean)) } : undefined;
  });
  const shown = $derived.by(() => {
    if (!loaded.value) return undefined;
    const { ids, columns, cells } = loaded.value;
    const names = Object.values(ids).map((id) => columns.find((column) => column.id === id)?.name ?? '');
    const points = studyPoints(cells, { ...switches, ...ids }, columns);
    const [x, y] = [switches.logX, switches.logY].map((isLog, at) => {
      const categories = cells.columns[at]!.texts;
      return { name: names[at]!, categories, isLog: isLog && !categories };
    });
    const series = points.series.map((each) => (each.isFailed ? { ...each, tone: 'danger', isCrossed: true } : each));
    const title = `${names[1]} against ${names[0]}${names[2] ? `, by ${names[2]}` : ''}`;
    return { ...points, cells, names, title, figure: { x: x!, y: y!, series } satisfies Figure };
  });

  const selectedPoint = $derived.by(() => {
    const row = shown ? Array.prototype.indexOf.call(shown.cells.indexes, selected) : -1;
    if (row < 0) return undefined;
    return shown!.series.map(({ rows }, series) => ({ series, at: rows.indexOf(row) })).find(({ at }) => at >= 0);
  });
  const rowOf = ({ series, at }: Point): number => shown!.series[series]!.rows[at]!;

  async function describe(point: Point): Promise<string> {
    const { cells, names, series } = shown!;
    const row = rowOf(point);
    const lines = cells.columns.flatMap(({ numbers, texts }, at) =>
      Number.isFinite(numbers[row]) ? `${names[at]}: ${texts?.[numbers[row]!] ?? numbers[row]}` : [],
    );
    const heading = [await labelOf?.(cells.indexes[row]!), series[point.series]!.isFailed && 'Failed'];
    return [heading.filter(Boolean).join(' · '), ...new Set(lines)].filter(Boolean).join('\n');
  }

  let plot: Plot | undefined = $state();
  const options = $derived(columns.map(({ id, name }) => ({ value: id, label: name })));
</script>

<section class="stack snug grow compact" aria-label="Plot">
  <div class="controls row wrap">
    <div class="row tight">
      <Select aria-label="Vertical axis" value={y} {options} onvalue={(y) => chooseColumn({ y })} />
      <span class="muted">against</span>
      <Select aria-label="Horizontal axis" value={x} {options} onvalue={(x) => chooseColumn({ x })} />
      <span class="muted">by</span>
      <Select
        aria-label="Group by"
        value={group}
        options={[{ value: '', label: 'Nothing' }, ...options]}
        onvalue={(group) => chooseColumn({ group })}
      />
    </div>
    <div class="switches row wrap grow">
      {#each [['y', 'logY', 'Log y'], ['x', 'logX', 'Log x']] as const as [axis, key, label] (key)}
        {const disabled = $derived(Boolean(shown?.figure[axis].categories))}
        <Checkbox checked={switches[key] && !disabled} {disabled} onvalue={(isOn) => choose({ [key]: isOn })}>
          {label}
        </Checkbox>
      {/each}
      <Checkbox checked={shown?.isJoined ?? false} onvalue={(isJoined) => choose({ isJoined })}>Lines</Checkbox>
      {#if shown?.failed}
        <Checkbox checked={switches.showsFailed} onvalue={(showsFailed) => choose({ showsFailed })}>
          Failed cases
        </Checkbox>
      {/if}
      <span class="buttons row tight">
        <PictureButtons
          picture={() => plot!.picture(shown!.leftOut)}
          name={shown?.title ?? ''}
          folder={dirname(studyKey, computer.platform)}
          disabled={!shown?.drawn}
        />
      </span>
    </div>
  </div>
  {#if shown?.drawn}
    <Plot
      bind:this={plot}
      figure={shown.figure}
      label="{shown.title}: {plural(shown.drawn, 'case')}"
      hasLegend={shown.cells.columns.length > 2 || (switches.showsFailed && shown.failed > 0)}
      {describe}
      selected={selectedPoint}
      onselect={(point) => onselect(shown.cells.indexes[rowOf(point)]!)}
    />
  {:else if shown}
    <p class="nothing muted">No case has a point yet.</p>
  {/if}
  {#if shown?.leftOut}<p class="small muted">{shown.leftOut}</p>{/if}
</section>

<style>
  section {
    --control-height: 28px;
    height: 100%;
  }
  .controls {
    gap: 2px 14px;
  }
  .controls :global(select) {
    max-width: 150px;
    padding-block: 2px;
  }
  .switches {
    gap: 0 12px;
    min-width: min(300px, 100%);
    white-space: nowrap;
  }
  .switches :global(label) {
    gap: 5px;
  }
  .buttons {
    margin-left: auto;
  }
  .nothing {
    margin: auto;
  }
</style>
