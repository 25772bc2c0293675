import type { Database } from 'better-sqlite3';

/** Connections. */
export function migrate(_database: Database): void {}
