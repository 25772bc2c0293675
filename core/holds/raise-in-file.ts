// A limit that was raised in the queue is forgotten with the job, unless the submit file learns it too.
import type { Raise } from '../api/holds.ts';
import { readRules, writeRules } from '../builders/policy/index.ts';
import { megabytesText, readTimeLimit } from '../builders/policy/limits.ts';
import { readRequest, setRequest } from '../builders/resources.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { setCommand } from '../submit/edit.ts';
import { overrideOf } from '../submit/overrides.ts';
import { parseSize } from '../submit/units.ts';
import type { Edit } from '../text.ts';

function timeEdits(doc: SubmitDocument, seconds: number): Edit[] {
  const limit = readTimeLimit(doc);
  if (!limit || limit.rule.seconds >= seconds || overrideOf(doc, [limit.command])) return [];
  if (limit.command.startsWith('allowed_')) return setCommand(doc, limit.command, String(seconds));
  return writeRules(
    doc,
    readRules(doc).map((rule) => (rule.when === 'time' ? { ...rule, seconds } : rule)),
  );
}

/** None where the file has that much already, or gives its jobs different amounts, which one number would erase. */
export function raiseInFile(doc: SubmitDocument, { limit, amount }: Raise): Edit[] {
  if (limit === 'time') return timeEdits(doc, amount);
  const resource = `request_${limit}` as const;
  const { text, unit, isExpression } = readRequest(doc, resource);
  const hasEnough = (parseSize(`${text} ${unit}`, 'MB') ?? 0) >= amount * 2 ** 20;
  return isExpression || hasEnough || overrideOf(doc, [resource])
    ? []
    : setRequest(doc, resource, megabytesText(amount));
}
