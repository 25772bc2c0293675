import type { Database } from 'better-sqlite3';

/** Drafts. */
export function migrate(_database: Database): void {}
