import type { Database } from 'better-sqlite3';

/** Lifecycle. */
export function migrate(_database: Database): void {}
