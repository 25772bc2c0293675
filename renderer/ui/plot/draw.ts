// Draws a figure with ECharts. Everything goes on a canvas, so a user's text can't become markup.
import { LineChart, ScatterChart } from 'echarts/charts';
import { GridSimpleComponent, LegendPlainComponent } from 'echarts/components';
import { init, use, type EChartsCoreOption } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';
import { lineOf, placeOn, symbolsOf, type Figure, type Size, type View } from './figure.ts';
import { lookOf, resolved, type Theme } from './looks.ts';
import { ticksOf } from './scale.ts';

use([LineChart, ScatterChart, GridSimpleComponent, LegendPlainComponent, CanvasRenderer]);

/** Past `crowd` symbols are dots, which ECharts draws far faster, and past `few` they are small. */
const SYMBOLS = { few: 300, crowd: 1000 };
const DASHES = [[], [7, 4], [2, 3], [9, 3, 2, 3]];
const PAPER = { width: 900, height: 540, pixelRatio: 2, legendWidth: 210, noteHeight: 24 };

function axisOption(figure: Figure, view: View, name: 'x' | 'y', size: Size, theme: Theme): object {
  const axis = figure[name];
  const pixelsEach = { x: axis.categories ? 36 : 80, y: axis.categories ? 16 : 36 }[name];
  const ticks = ticksOf(axis, view[name], Math.max(4, (name === 'x' ? size.width : size.height) / pixelsEach));
  const customValues = ticks.map(({ place }) => place);
  const color = resolved(theme === 'paper' ? 'var(--text)' : 'var(--muted)', theme);
  const isCrowded = name === 'x' && ticks.some(({ label }) => label.length * 8 > size.width / (ticks.length + 1));
  return {
    type: 'value',
    min: 0,
    max: 1,
    name: axis.name,
    nameLocation: 'middle',
    nameGap: 26,
    nameTextStyle: { color: resolved('var(--text)', theme), fontWeight: 600 },
    axisLine: { show: true, onZero: false, lineStyle: { color: resolved('var(--line-strong)', theme) } },
    axisTick: { show: true, customValues },
    splitLine: { lineStyle: { color: resolved('var(--line)', theme), type: theme === 'forced' ? 'dotted' : 'solid' } },
    axisLabel: {
      color,
      customValues,
      hideOverlap: true,
      showMinLabel: true,
      showMaxLabel: true,
      ...(axis.categories && { rotate: isCrowded ? 30 : 0 }),
      formatter: (place: number) => ticks.find((tick) => Math.abs(tick.place - place) < 1e-6)?.label ?? '',
    },
  };
}

function seriesOptions(figure: Figure, view: View, size: Size, theme: Theme): object[] {
  const countOf = (symbols: number[][]): number => symbols.reduce((sum, each) => sum + each.length / 3, 0);
  const shared = symbolsOf(figure, view, size, true);
  const isCrowd = countOf(shared) > SYMBOLS.crowd;
  const apart = isCrowd ? shared : symbolsOf(figure, view, size, false);
  const symbols = countOf(apart) > SYMBOLS.crowd ? shared : apart;
  const symbolSize = isCrowd ? 3 : countOf(symbols) > SYMBOLS.few ? 6 : 9;
  const drawn = figure.series.flatMap((series, at) => {
    const { colour, shape } = lookOf(series, at);
    const color = resolved(colour, theme);
    const line = (series.isJoined || series.isCurve) && {
      type: 'line',
      silent: true,
      showSymbol: false,
      lineStyle: { color, width: 1.5, type: theme === 'forced' ? DASHES[at % DASHES.length] : 'solid' },
      data: lineOf(figure, view, series, size),
    };
    const points = {
      type: 'scatter',
      name: `series ${at}`,
      silent: true,
      z: 3,
      // Its way of drawing many at once never ends for a shape of our own.
      large: isCrowd,
      largeThreshold: 1,
      symbol: isCrowd ? 'rect' : `path://${shape}`,
      symbolSize: series.sizes && !isCrowd ? (point: number[]) => symbolSize * point[2]! : symbolSize,
      itemStyle: { color, opacity: series.sizes ? 0.8 : 1 },
      progressive: 0,
      dimensions: ['x', 'y', 'size'],
      data: new Float32Array(symbols[at]!),
    };
    return line ? [line, points] : [points];
  });
  const color = resolved('var(--warning)', theme);
  const rules = (figure.rules ?? []).flatMap(({ axis, value, label }) => {
    const place = placeOn(figure[axis], view[axis], value);
    if (!(place >= 0 && place <= 1)) return [];
    const isUpright = axis === 'x';
    const side = isUpright && place < 0.7 ? { align: 'left', offset: [4, 0] } : { align: 'right', offset: [-4, 0] };
    const text = {
      show: true,
      color,
      formatter: () => label,
      position: isUpright ? 'top' : 'bottom',
      distance: 5,
      ...side,
    };
    const end = (along: number): number[] => (isUpright ? [place, along] : [along, place]);
    // A residual starts at the top, so an upright line is named at its foot.
    const data = [end(Number(isUpright)), { value: end(Number(!isUpright)), label: text }];
    return { type: 'line', silent: true, symbolSize: 0, lineStyle: { color, width: 1, type: 'dashed' }, data };
  });
  return [...drawn, ...rules];
}

function optionOf(figure: Figure, view: View, size: Size, theme: Theme, margins: object): EChartsCoreOption {
  return {
    animation: false,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    grid: { ...margins, outerBounds: margins },
    xAxis: axisOption(figure, view, 'x', size, theme),
    yAxis: axisOption(figure, view, 'y', size, theme),
    series: seriesOptions(figure, view, size, theme),
  };
}

/** The part of the canvas that lies between the axes. */
export type Frame = Size & { left: number; top: number };

export interface Canvas {
  draw(figure: Figure, view: View, size: Size, theme: Theme): Frame;
  dispose(): void;
}

export function canvasIn(element: HTMLElement): Canvas {
  const chart = init(element, null, { width: 1, height: 1 });
  return {
    draw(figure, view, size, theme) {
      if (size.width !== chart.getWidth() || size.height !== chart.getHeight()) {
        chart.clear();
        chart.resize(size);
      }
      chart.setOption(optionOf(figure, view, size, theme, { left: 4, right: 12, top: 8, bottom: 2 }), true);
      const [left, top] = chart.convertToPixel('grid', [0, 1]) as [number, number];
      const [right, bottom] = chart.convertToPixel('grid', [1, 0]) as [number, number];
      return { left, top, width: right - left, height: bottom - top };
    },
    dispose: () => chart.dispose(),
  };
}

/** A PNG on white, with the legend and `note`, at a size that suits a page. */
export async function pictureOf(figure: Figure, view: View, legend: number[], note: string): Promise<Blob> {
  const { width, height, pixelRatio, legendWidth, noteHeight } = PAPER;
  const chart = init(document.createElement('div'), null, { width, height, devicePixelRatio: pixelRatio });
  const margins = { left: 16, top: 20, right: legend.length ? legendWidth : 24, bottom: note ? 12 + noteHeight : 12 };
  const color = resolved('var(--text)', 'paper');
  chart.setOption({
    ...optionOf(figure, view, PAPER, 'paper', margins),
    legend: {
      data: legend.map((at) => `series ${at}`),
      formatter: (name: string) => figure.series[Number(name.split(' ')[1])]!.name,
      orient: 'vertical',
      left: width - legendWidth + 12,
      top: 20,
      itemWidth: 11,
      itemHeight: 11,
      textStyle: { color, width: legendWidth - 44, overflow: 'break' },
    },
  });
  const canvas = chart.renderToCanvas({ backgroundColor: '#fff', pixelRatio });
  chart.dispose();
  const pen = canvas.getContext('2d')!;
  pen.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
  Object.assign(pen, { font: `12px ${getComputedStyle(document.body).fontFamily}`, fillStyle: color });
  pen.fillText(note, 16, height - 12, width - 32);
  return new Promise((resolve) => canvas.toBlob((png) => resolve(png!)));
}
