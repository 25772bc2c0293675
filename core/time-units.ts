/** By a unit's first letter. */
export const secondsPer: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86400 };
