<!-- @component Points and lines on two axes. It fills its parent. The arrow keys go from point to point. -->
<script lang="ts">
  import ZoomOut from '@lucide/svelte/icons/zoom-out';
  import { MediaQuery } from 'svelte/reactivity';
  import Button from './Button.svelte';
  import type { Canvas, Frame } from './plot/draw.ts';
  import { fullView, isInView, nearest, neighbour, placeOf } from './plot/figure.ts';
  import type { Figure, Place, Point, View } from './plot/figure.ts';
  import { lookOf } from './plot/looks.ts';
  import { zoomed, type Range } from './plot/scale.ts';

  interface Props {
    figure: Figure;
    /** What it shows, for those who can't see it. */
    label: string;
    describe: (point: Point) => string | Promise<string>;
    /** Also for a single series. */
    hasLegend?: boolean;
    selected?: Point;
    onselect?: (point: Point) => void;
  }

  let { figure, label, describe, hasLegend = false, selected, onselect }: Props = $props();

  const REACH_PIXELS = 16;
  const DRAG_PIXELS = 6;
  const library = import('./plot/draw.ts');
  const id = $props.id();
  const isDark = new MediaQuery('prefers-color-scheme: dark');
  const isForced = new MediaQuery('forced-colors: active');

  let width = $state(0);
  let height = $state(0);
  let canvas: Canvas | undefined = $state.raw();
  let frame: Frame | undefined = $state.raw();
  const axes = $derived([figure.x, figure.y].map(({ name, isLog }) => `${name} ${isLog}`).join());
  /** It holds while points are added, but not for other axes. */
  let zoom = $derived.by<View | undefined>(() => void axes);
  let pointed = $derived.by<Point | undefined>(() => void axes);
  let drag: { from: Place; to: Place } | undefined = $state.raw();
  let readout = $state('');
  const full = $derived(fullView(figure));
  const view = $derived(zoom ?? full);
  const shown = $derived(figure.series.flatMap(({ x }, at) => (x.length ? at : [])));
  const legend = $derived(hasLegend || shown.length > 1 ? shown : []);
  const pointedPlace = $derived(pointed && placeOf(figure, view, pointed));
  const selectedPlace = $derived(selected && placeOf(figure, view, selected));

  function mount(element: HTMLElement): () => void {
    const made = library.then(({ canvasIn }) => (canvas = canvasIn(element)));
    return () => void made.then((each) => each.dispose());
  }

  $effect(() => {
    const theme = isForced.current ? 'forced' : isDark.current ? 'dark' : 'light';
    const [on, ...what] = [canvas, figure, view, { width, height }] as const;
    if (!on || !width || !height) return;
    // A task of its own, so that a key pressed meanwhile waits for only a part of the work.
    const timer = setTimeout(() => (frame = on.draw(...what, theme)));
    return () => clearTimeout(timer);
  });

  $effect(() => {
    let isLatest = true;
    if (!pointed || !isInView(pointedPlace!)) return void (readout = '');
    void Promise.resolve(describe(pointed)).then((text) => isLatest && (readout = text));
    return () => (isLatest = false);
  });

  export async function picture(note: string = ''): Promise<Blob> {
    return (await library).pictureOf(figure, view, legend, note);
  }

  const left = (x: number): number => frame!.left + x * frame!.width;
  const top = (y: number): number => frame!.top + (1 - y) * frame!.height;

  function placeAt({ clientX, clientY, currentTarget }: MouseEvent): Place {
    const box = (currentTarget as HTMLElement).getBoundingClientRect();
    return [(clientX - box.x - frame!.left) / frame!.width, 1 - (clientY - box.y - frame!.top) / frame!.height];
  }

  function zoomTo(x: Range, y: Range): void {
    const next = { x: zoomed(view.x, x, full.x), y: zoomed(view.y, y, full.y) };
    const isWhole = (name: 'x' | 'y'): boolean =>
      next[name][1] - next[name][0] > (full[name][1] - full[name][0]) * 0.999;
    zoom = isWhole('x') && isWhole('y') ? undefined : next;
  }

  function zoomAround([x, y]: Place, factor: number): void {
    zoomTo([x - x * factor, x + (1 - x) * factor], [y - y * factor, y + (1 - y) * factor]);
  }

  function onpointerdown(event: PointerEvent): void {
    if (!frame || event.button) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    drag = { from: placeAt(event), to: placeAt(event) };
  }

  function onpointermove(event: PointerEvent): void {
    if (drag) return void (drag = { ...drag, to: placeAt(event) });
    const point = frame && nearest(figure, view, placeAt(event), frame, REACH_PIXELS);
    if (point?.series !== pointed?.series || point?.at !== pointed?.at) pointed = point;
  }

  function onpointerup(): void {
    if (!drag) return;
    const { from, to } = drag;
    drag = undefined;
    // A drag along one axis leaves the other as it is.
    const [x, y] = [frame!.width, frame!.height].map((pixels, at): Range | undefined => {
      const [a, b] = [from[at]!, to[at]!];
      return Math.abs(a - b) * pixels > DRAG_PIXELS ? [Math.min(a, b), Math.max(a, b)] : undefined;
    });
    if (x || y) return zoomTo(x ?? [0, 1], y ?? [0, 1]);
    const point = nearest(figure, view, to, frame!, REACH_PIXELS);
    if (point) onselect?.(point);
  }

  /** The wheel alone scrolls the page. */
  function onwheel(event: WheelEvent): void {
    if (!frame || !event.ctrlKey) return;
    event.preventDefault();
    zoomAround(placeAt(event), event.deltaY < 0 ? 0.8 : 1.25);
  }

  function goTo(series: number | undefined, from: number | undefined, step: 1 | -1): void {
    const at = series === undefined ? undefined : neighbour(figure.series[series]!, from, step);
    if (at === undefined) return;
    pointed = { series: series!, at };
    const [x, y] = placeOf(figure, view, pointed);
    if (!isInView([x, y])) zoomTo([x - 0.5, x + 0.5], [y - 0.5, y + 0.5]);
  }

  function onkeydown(event: KeyboardEvent): void {
    const from = [pointed, selected].find((point) => point && shown.includes(point.series));
    const series = from?.series ?? shown[0];
    const other = (step: number): number | undefined => shown.at((shown.indexOf(series!) + step) % shown.length);
    const centre: Place = pointedPlace && isInView(pointedPlace) ? pointedPlace : [0.5, 0.5];
    const act = {
      ArrowRight: () => goTo(series, from?.at, 1),
      ArrowLeft: () => goTo(series, from?.at, -1),
      ArrowDown: () => goTo(other(from ? 1 : 0), undefined, 1),
      ArrowUp: () => goTo(other(-1), undefined, 1),
      Home: () => goTo(series, undefined, 1),
      End: () => goTo(series, undefined, -1),
      Enter: () => pointed && onselect?.(pointed),
      ' ': () => pointed && onselect?.(pointed),
      '+': () => zoomAround(centre, 0.5),
      '=': () => zoomAround(centre, 0.5),
      '-': () => zoomAround(centre, 2),
      '0': () => (zoom = undefined),
    }[event.key];
    if (!act || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    act();
  }
</script>

<div class="plot">
  {#if legend.length}
    <ul class="row wrap small plain-list" aria-label="Legend">
      {#each legend as at (at)}
        {const { colour, shape } = $derived(lookOf(figure.series[at]!, at))}
        <li class="row tight">
          <svg viewBox="-5 -5 10 10" aria-hidden="true" style:--colour={colour}><path d={shape} /></svg>
          <span class="truncate">{figure.series[at]!.name}</span>
        </li>
      {/each}
    </ul>
  {/if}
  <div class="area" bind:clientWidth={width} bind:clientHeight={height}>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (it has keys) -->
    <div
      class={['surface', { pointing: pointed && onselect }]}
      role="application"
      aria-roledescription="plot"
      aria-label={label}
      aria-describedby={id}
      aria-busy={!frame}
      tabindex="0"
      {onpointerdown}
      {onpointermove}
      {onpointerup}
      {onwheel}
      {onkeydown}
      onpointercancel={() => (drag = undefined)}
      onpointerleave={() => (pointed = undefined)}
      onblur={() => (pointed = undefined)}
      ondblclick={() => (zoom = undefined)}
    >
      <div class="canvas" aria-hidden="true" {@attach mount}></div>
      {#if frame}
        {#each Object.entries({ selected: selectedPlace, pointed: pointedPlace }) as [kind, place] (kind)}
          {#if place && isInView(place)}
            <i class="ring {kind}" style:left="{left(place[0])}px" style:top="{top(place[1])}px"></i>
          {/if}
        {/each}
        {#if drag}
          {const { from, to } = $derived(drag)}
          <i
            class="box"
            style:left="{left(Math.min(from[0], to[0]))}px"
            style:top="{top(Math.max(from[1], to[1]))}px"
            style:width="{Math.abs(from[0] - to[0]) * frame.width}px"
            style:height="{Math.abs(from[1] - to[1]) * frame.height}px"
          ></i>
        {/if}
      {/if}
      <div aria-live="polite">
        {#if readout && frame && pointedPlace}
          {const [x, y] = $derived(pointedPlace)}
          <p
            class="readout small figures breaks"
            style:left="{left(x)}px"
            style:top="{top(y)}px"
            style:translate="{x > 0.5 ? 'calc(-100% - 12px)' : '12px'}
            {y > 0.5 ? '0' : '-100%'}"
          >
            {readout}
          </p>
        {/if}
      </div>
    </div>
    {#if zoom}
      <span class="reset"><Button small icon={ZoomOut} onclick={() => (zoom = undefined)}>Show all</Button></span>
    {/if}
  </div>
  <span {id} hidden>
    Left and Right go from point to point, and Up and Down to another series. {onselect ? 'Enter selects.' : ''} Plus and
    minus zoom.
  </span>
</div>

<style>
  .plot {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  ul {
    justify-content: center;
    gap: 0 14px;
  }
  li {
    max-width: 260px;
  }
  svg {
    flex: none;
    width: 10px;
    fill: var(--colour);
  }
  .area {
    position: relative;
    flex: 1;
    min-height: 100px;
    contain: size;
  }
  .surface {
    position: absolute;
    inset: 0;
    overflow: hidden;
    cursor: crosshair;
    user-select: none;
    outline-offset: -2px;
  }
  .pointing {
    cursor: pointer;
  }
  .canvas,
  i,
  .readout {
    position: absolute;
    pointer-events: none;
  }
  .ring {
    width: 17px;
    height: 17px;
    border: 1px solid var(--text);
    border-radius: 50%;
    translate: -50% -50%;
  }
  .selected {
    width: 21px;
    height: 21px;
    border-width: 2px;
  }
  .box {
    outline: 1px solid var(--accent);
    background: var(--accent-soft);
  }
  .readout {
    width: max-content;
    max-width: 45%;
    padding: 4px 8px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--card);
    white-space: pre-line;
  }
  .reset {
    position: absolute;
    inset: 10px 14px auto auto;
    font-size: 12px;
  }
  @media (forced-colors: active) {
    svg {
      fill: CanvasText;
    }
    .selected {
      border-color: Highlight;
    }
  }
</style>
