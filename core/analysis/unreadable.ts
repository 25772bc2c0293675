import type { Diagnostic } from '../diagnostic.ts';
import type { Failure } from '../errors.ts';
import type { Analysis } from './analyze.ts';

/** The analysis of a file that could not be read at all. */
export function unreadable({ code, message }: Failure): Analysis {
  const diagnostic: Diagnostic = { rule: code, severity: 'error', message, line: 1, range: { from: 0, to: 0 } };
  return { jobs: null, diagnostics: [diagnostic], runsCommands: [], needs: [] };
}
