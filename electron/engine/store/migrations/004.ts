import type { Database } from 'better-sqlite3';

/** Cases. */
export function migrate(_database: Database): void {}
