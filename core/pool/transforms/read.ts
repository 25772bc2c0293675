import { parseExpression } from '../../classad/parse.ts';
import { macroReferences } from '../../macro-syntax.ts';
import { LineReader, rangeIn, type LogicalLine } from '../../submit/lines.ts';
import { compareVersion } from '../../submit/world.ts';
import type { Range } from '../../text.ts';
import type { Settings } from '../settings.ts';
import { fromOldSyntax, OLD_SYNTAX_ENDS } from './old-syntax.ts';
import type { Transform, TransformStatement } from './transform.ts';

/** A statement's parts, and where in the line its value starts. */
type Parts = Pick<TransformStatement, 'verb' | 'target'> & { valueAt: number };

const withTwoArguments = /^(SET|DEFAULT|EVALSET|EVALMACRO|COPY|RENAME)\s+/i;
const pattern = /^\/[^/]*\/\S*/;

function partsOf(text: string): Parts {
  const conditional = /^:?(if|elif|else|endif)(?:\s+|$)/i.exec(text);
  if (conditional)
    return { verb: conditional[1]!.toLowerCase() as Parts['verb'], target: '', valueAt: conditional[0].length };
  const macro = /^([+\w./$()]+)(?:\s+@|\s*)=\s*/.exec(text);
  if (macro) return { verb: 'macro', target: macro[1]!.replace(/^\+/, 'MY.'), valueAt: macro[0].length };
  const warning = /^@?warning\s*:\s*/i.exec(text);
  if (warning) return { verb: 'warning', target: '', valueAt: warning[0].length };
  const heading = /^(REQUIREMENTS|NAME|UNIVERSE|TRANSFORM)\s+(?![\s:])|^(TRANSFORM)$/i.exec(text);
  if (heading) {
    return { verb: (heading[1] ?? heading[2]!).toUpperCase() as Parts['verb'], target: '', valueAt: heading[0].length };
  }

  const unknown: Parts = { verb: 'unknown', target: '', valueAt: 0 };
  const opening = withTwoArguments.exec(text) ?? /^(DELETE)\s+/i.exec(text);
  if (!opening) return unknown;
  const verb = opening[1]!.toUpperCase() as Parts['verb'];
  const rest = text.slice(opening[0].length);
  const takesPattern = rest.startsWith('/') && ['COPY', 'RENAME', 'DELETE'].includes(verb);
  const word = (takesPattern ? pattern : /^"[^"]*"|^\S+/).exec(rest)?.[0];
  if (!word) return unknown;
  const valueAt = opening[0].length + word.length + /^\s*(?:[=,](?:\s+|$))?/.exec(rest.slice(word.length))![0].length;
  if (verb !== 'DELETE' && valueAt === text.length) return unknown;
  return { verb, target: takesPattern ? word : word.replace(/^"(.*)"$|[=,]$/, '$1'), valueAt };
}

/** The lines as written, by their text, so that a statement can find its place. */
function writtenLines(text: string): Map<string, LogicalLine[]> {
  const written = new Map<string, LogicalLine[]>();
  const reader = new LineReader(text);
  for (let line = reader.next('statement'); line; line = reader.next('statement')) {
    if (!written.has(line.text)) written.set(line.text, []);
    written.get(line.text)!.push(line);
  }
  return written;
}

/** `body` is a transform's lines, and `source` the configuration text that holds them at `whole`.
 * A line that is not written there, because a macro or the old syntax gave it, gets that whole range. */
function readStatements(body: string, source: string, whole: Range): TransformStatement[] {
  const written = writtenLines(source.slice(whole.from, whole.to));
  const shifted = ({ from, to }: Range): Range => ({ from: whole.from + from, to: whole.from + to });
  const lines = body.split('\n').map((line) => line.trim());
  const statements: TransformStatement[] = [];
  for (let index = 0; index < lines.length; index++) {
    const text = lines[index]!;
    if (!text || text.startsWith('#')) continue;
    const { verb, target, valueAt } = partsOf(text);
    const line = written.get(text)?.shift();
    const range = line ? shifted(line.range) : whole;
    const valueRange = line ? shifted(rangeIn(line, valueAt, text.length)) : whole;
    const statement = { verb, target, value: text.slice(valueAt), text, range, valueRange };
    statements.push(statement);
    if (verb === 'TRANSFORM' && statement.value) break;
    if (verb !== 'macro' || !text.slice(0, valueAt).includes('@')) continue;
    const end = lines.indexOf(`@${statement.value}`, index);
    if (end < 0) statement.verb = 'unknown';
    else [statement.value, index] = [lines.slice(index + 1, end).join('\n'), end];
  }
  return statements;
}

type Ignored = Transform['ignored'];

/** REQUIREMENTS is parsed once, as the rule is loaded, before any macro is expanded. */
function faultInRequirements({ value }: TransformStatement, version: string): Ignored {
  const parsed = parseExpression(value, { version });
  if (parsed.ok) return undefined;
  const [macro] = macroReferences(value);
  if (!macro)
    return {
      cause: 'malformed',
      reason: `The scheduler drops it, because its REQUIREMENTS can't be read. ${parsed.message}`,
    };
  const written = value.slice(macro.from, macro.to);
  return {
    cause: 'requirements-macro',
    reason: `The scheduler drops it, because macros such as ${written} are not expanded in REQUIREMENTS.`,
  };
}

/** One rule, whether or not JOB_TRANSFORM_NAMES lists it. */
export function readTransform(settings: Settings, name: string): Transform {
  const { version, document } = settings;
  const setting = settings.get(`JOB_TRANSFORM_${name}`);
  const raw = setting?.raw.trim() ?? '';
  const syntax = raw.startsWith('[') ? 'old' : 'native';
  const unread = (ignored: Ignored): Transform => ({ name, setting, settings, syntax, statements: [], ignored });
  if (!setting) return unread({ cause: 'missing', reason: `JOB_TRANSFORM_${name} is not defined.` });
  if (!raw) return unread({ cause: 'empty', reason: `JOB_TRANSFORM_${name} is empty.` });

  const body = syntax === 'old' ? fromOldSyntax(setting.value, version) : { lines: [raw] };
  if ('fault' in body)
    return unread({
      cause: 'malformed',
      reason: `The scheduler drops it, because its [ ] block can't be read. ${body.fault}`,
    });
  const statements = readStatements(body.lines.join('\n'), document.text, setting.valueRange);
  const conditions = statements.filter(({ verb }) => verb === 'REQUIREMENTS');
  const ignored: Ignored =
    syntax === 'old' && compareVersion(settings, OLD_SYNTAX_ENDS) >= 0
      ? {
          cause: 'old-syntax',
          reason: `It is in the old [ ] syntax, which HTCondor ignores from ${OLD_SYNTAX_ENDS} on, and this is ${version}.`,
        }
      : conditions.map((each) => faultInRequirements(each, version)).find(Boolean);
  return { name, setting, settings, syntax, statements, requirements: conditions.at(-1), ignored };
}

/** The rules in JOB_TRANSFORM_NAMES order, those that the scheduler ignores included. */
export function readTransforms(settings: Settings): Transform[] {
  const names = settings.list('JOB_TRANSFORM_NAMES').filter((name) => name.toUpperCase() !== 'NAMES');
  return names.map((name) => readTransform(settings, name));
}
