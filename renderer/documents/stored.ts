// How tabs are stored. Each draft has an entry of its own, so a key stores one text and a damaged entry costs one tab.
import * as v from 'valibot';
import { encodingSchema } from '../../core/api/workspace.ts';

/** What a document started from or was last saved as. An untitled one has no path, but may have found its folder. */
const originSchema = v.object({
  text: v.string(),
  encoding: encodingSchema,
  path: v.optional(v.string()),
  folder: v.optional(v.string()),
});
export type Origin = v.InferOutput<typeof originSchema>;

export const emptyOrigin: Origin = { text: '', encoding: 'utf-8' };

// Only the text can't be done without. A draft whose origin is in doubt is untitled, so it is saved over nothing.
const draftSchema = v.object({
  kind: v.fallback(v.picklist(['job', 'rules']), 'job'),
  text: v.string(),
  origin: v.fallback(originSchema, emptyOrigin),
  /** The step or section on show. */
  page: v.fallback(v.optional(v.string()), undefined),
  /** Tells untitled documents of one kind apart. */
  number: v.fallback(v.optional(v.number()), undefined),
  /** A job that was never begun, which takes the site's defaults of the day. */
  isBlank: v.fallback(v.optional(v.boolean()), undefined),
  /** When rules were begun, in seconds. */
  begun: v.fallback(v.optional(v.number()), undefined),
});
export type Draft = v.InferOutput<typeof draftSchema>;
export type Kind = Draft['kind'];

/** Documents' ids: from left to right, and by when they were last on show, the latest first. */
export const tabsSchema = v.object({ order: v.array(v.string()), used: v.array(v.string()) });

export const DRAFT_PREFIX = 'draft:';

/** What can't be read as a draft opens as the text of an untitled job, for the user to rescue. */
function readDraft(json: string): Draft {
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), draftSchema), json);
  return success ? output : { kind: 'job', text: json, origin: emptyOrigin };
}

/** The stored drafts by id. A crash can leave `order` behind them, so it only sorts them. */
export function readDrafts(entries: Iterable<[string, string]>, order: readonly string[]): [string, Draft][] {
  const place = (id: string): number => (order.includes(id) ? order.indexOf(id) : order.length);
  return [...entries]
    .filter(([name, json]) => name.startsWith(DRAFT_PREFIX) && json !== 'null')
    .map(([name, json]): [string, Draft] => [name.slice(DRAFT_PREFIX.length), readDraft(json)])
    .sort(([a], [b]) => place(a) - place(b));
}
