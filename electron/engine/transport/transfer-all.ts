import pLimit from 'p-limit';

/** How many transfers are under way at once, so that a slow line's round trips overlap. */
const TRANSFERS_AT_ONCE = 16;

/** Works on several items at once. After a failure it starts no more, and throws once those under way have ended. */
export async function transferAll<Item>(
  items: readonly Item[],
  work: (item: Item) => Promise<unknown>,
  atOnce: number = TRANSFERS_AT_ONCE,
): Promise<void> {
  const failures: unknown[] = [];
  await pLimit(atOnce).map(items, async (item) => {
    if (!failures.length) await work(item).catch((error: unknown) => failures.push(error));
  });
  if (failures.length) throw failures[0];
}
