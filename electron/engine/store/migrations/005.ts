import type { Database } from 'better-sqlite3';

/** Files. */
export function migrate(_database: Database): void {}
