import type { Database } from 'better-sqlite3';

/** Plans. */
export function migrate(_database: Database): void {}
