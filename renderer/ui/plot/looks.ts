// A plot's colours and shapes. A canvas knows no CSS, so tokens are looked up for it.
import type { Series } from './figure.ts';

/** Each fits a square from -5 to 5. */
const SHAPES = [
  'M-5 0A5 5 0 0 1 5 0A5 5 0 0 1-5 0Z',
  'M0-5L5 5H-5Z',
  'M-5-5H5V5H-5Z',
  'M0-5L5 0L0 5L-5 0Z',
  'M0 5L5-5H-5Z',
  'M-1.6-5H1.6V-1.6H5V1.6H1.6V5H-1.6V1.6H-5V-1.6H-1.6Z',
  'M5 0L-5 5V-5Z',
  'M-5-5H5L-5 5H5Z',
  'M-5 0L5 5V-5Z',
];
const CROSS = 'M-5-3.4L-3.4-5L0-1.6L3.4-5L5-3.4L1.6 0L5 3.4L3.4 5L0 1.6L-3.4 5L-5 3.4L-1.6 0Z';

/** None is red, which means failed. */
const PALETTE = [
  'light-dark(#0b66c3, #6cb4ff)',
  'light-dark(#c76a00, #ffb454)',
  'light-dark(#00855f, #4fd6a6)',
  'light-dark(#9440bf, #d7a1f5)',
  'light-dark(#7a5c2e, #e3dc74)',
  'light-dark(#0891a8, #7fe3f0)',
  'light-dark(#c2408f, #f590c8)',
  'light-dark(#2b2f3a, #e6e8ee)',
  'light-dark(#7c808a, #9a9ea8)',
];
const shaded = (shade: number): string =>
  `color-mix(in oklch decreasing hue, light-dark(#46237a, #9b8cff), light-dark(#b88400, #ffdf4f) ${shade * 100}%)`;

export interface Look {
  /** In CSS. */
  colour: string;
  shape: string;
}

export function lookOf({ tone, shade, isCrossed }: Series, at: number): Look {
  return {
    colour: tone ? `var(--${tone})` : shade === undefined ? PALETTE[at % PALETTE.length]! : shaded(shade),
    shape: isCrossed ? CROSS : SHAPES[at % SHAPES.length]!,
  };
}

/** A picture is for `paper`, whatever the window looks like. */
export type Theme = 'light' | 'dark' | 'forced' | 'paper';

/** What a CSS colour comes to in a theme. */
export function resolved(colour: string, theme: Theme): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.forcedColorAdjust = 'none';
  if (theme === 'paper') probe.style.colorScheme = 'light';
  probe.style.color = theme === 'forced' ? (colour === 'var(--line)' ? 'GrayText' : 'CanvasText') : colour;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
