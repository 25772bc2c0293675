import type { Connection } from '../api/connections.ts';
import type { Presets, SiteFileProblem } from '../api/presets.ts';
import { parseDocument } from '../submit/document.ts';
import { findCommand, setCommands } from '../submit/edit.ts';
import { applyEdits, sameName } from '../text.ts';
import { listInWords, plural } from '../words.ts';

export const OWN_NAME = '{user}';

export const noPresets: Presets = { connections: [], hostKeys: [], templates: [] };

/** The one that is offered first, and that the command takes when it is given none. */
export function defaultConnectionOf({ connections, defaultConnection }: Presets): Connection | undefined {
  return connections.find(({ name }) => defaultConnection === undefined || sameName(name, defaultConnection));
}

/** A job's text with the site's commands. Where both have one, `wins` says whose stands. */
export function withJobDefaults(text: string, defaults: string | undefined, wins: 'site' | 'job'): string {
  if (!defaults) return text;
  const doc = parseDocument(text);
  const values = parseDocument(defaults).statements.flatMap((statement) =>
    statement.kind === 'command' && (wins === 'site' || !findCommand(doc, statement.name))
      ? [[statement.name, statement.value]]
      : [],
  );
  return applyEdits(text, setCommands(doc, Object.fromEntries(values)));
}

/** Such as "1 connection and 3 templates". */
export function presetsInWords({ connections, hostKeys, templates, jobDefaults, helpLink }: Presets): string {
  const parts = [
    connections.length && plural(connections.length, 'connection'),
    hostKeys.length && plural(hostKeys.length, 'host key'),
    templates.length && plural(templates.length, 'template'),
    jobDefaults && 'defaults for new jobs',
    helpLink && 'a help link',
  ].filter((part) => typeof part === 'string');
  return listInWords(parts) || 'nothing';
}

export function problemInWords({ line, message }: SiteFileProblem): string {
  return line ? `Line ${line}: ${message}` : message;
}
