// Where the window was. It is a file of its own, since the window opens before the database does.
import type { Rectangle } from 'electron';
import { readFileSync } from 'node:fs';
import * as v from 'valibot';

const whole = v.pipe(v.number(), v.integer());
const size = v.pipe(whole, v.minValue(1));
const placeSchema = v.object({
  bounds: v.object({ x: whole, y: whole, width: size, height: size }),
  isMaximized: v.boolean(),
});
export type Place = v.InferOutput<typeof placeSchema>;

export function readPlace(file: string): Place | undefined {
  try {
    return v.parse(placeSchema, JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

/** The bounds, shrunk and moved no more than it takes to lie on a screen, which may not be the one they were on. */
export function fitInto(area: Rectangle, bounds: Rectangle): Rectangle {
  const width = Math.min(bounds.width, area.width);
  const height = Math.min(bounds.height, area.height);
  const x = Math.max(area.x, Math.min(bounds.x, area.x + area.width - width));
  const y = Math.max(area.y, Math.min(bounds.y, area.y + area.height - height));
  return { x, y, width, height };
}
