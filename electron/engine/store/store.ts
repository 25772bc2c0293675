import type { Database, RunResult, Statement } from 'better-sqlite3';
import * as v from 'valibot';
import { PerchError } from '../../../core/errors.ts';
import { remembered } from '../../../core/remember.ts';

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

const statements = new WeakMap<Database, Map<string, Statement>>();

/** The queries about one part of the database. Each is prepared once, however many stores are made. */
export abstract class Store {
  protected readonly database: Database;
  readonly #statements: Map<string, Statement>;

  constructor(database: Database) {
    this.database = database;
    this.#statements = remembered(statements, database, () => new Map());
  }

  protected rows<Row>(query: string, ...values: unknown[]): Row[] {
    return this.#prepared(query)
      .pluck(false)
      .all(...values) as Row[];
  }

  protected row<Row>(query: string, ...values: unknown[]): Row | undefined {
    return this.#prepared(query)
      .pluck(false)
      .get(...values) as Row | undefined;
  }

  protected column<Value>(query: string, ...values: unknown[]): Value[] {
    return this.#prepared(query)
      .pluck()
      .all(...values) as Value[];
  }

  protected value<Value>(query: string, ...values: unknown[]): Value | undefined {
    return this.#prepared(query)
      .pluck()
      .get(...values) as Value | undefined;
  }

  protected run(statement: string, ...values: unknown[]): RunResult {
    return this.#prepared(statement).run(...values);
  }

  /** All or nothing, and in turn with other processes. */
  protected write<Result>(work: () => Result): Result {
    return this.database.transaction(work).immediate();
  }

  #prepared(text: string): Statement {
    return remembered(this.#statements, text, () => this.database.prepare(text));
  }
}
