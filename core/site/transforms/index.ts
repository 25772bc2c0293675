export { applyTransforms } from './apply.ts';
export { readTransform, readTransforms } from './read.ts';
export type * from './transform.ts';
export { varyingAttributes } from './varying.ts';
