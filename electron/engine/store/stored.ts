import * as v from 'valibot';
import { PerchError } from '../../../core/errors.ts';

const UNREADABLE = 'record-unreadable';

export function unreadable(what: string, detail: string): PerchError {
  const message = `Perch’s record of ${what} is damaged and can’t be read. The rest of your history is unaffected.`;
  return new PerchError(UNREADABLE, message, detail);
}

/** Stored JSON, checked against its schema. `what` names it in the error: `submission 12`. */
export function readStored<Schema extends v.GenericSchema>(
  schema: Schema,
  json: string,
  what: string,
): v.InferOutput<Schema> {
  const read = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), json, { abortEarly: true });
  if (read.success) return read.output;
  const [issue] = read.issues;
  throw unreadable(what, `${v.getDotPath(issue) ?? 'The value'}: ${issue.message}`);
}

/** What `read` gives, or what `instead` makes of the error if a stored value was unreadable. For lists and loops. */
export function unlessUnreadable<Value, Other = undefined>(
  read: () => Value,
  instead?: (error: PerchError) => Other,
): Value | Other {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof PerchError) || error.code !== UNREADABLE) throw error;
    return instead?.(error) as Other;
  }
}
