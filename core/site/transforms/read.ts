import { parseExpression } from '../../classad/parse.ts';
import { macroReferences } from '../../macro-syntax.ts';
import type { Settings } from '../settings.ts';
import { fromOldSyntax } from './old-syntax.ts';
import { readStatements } from './statements.ts';
import type { Transform, TransformStatement } from './transform.ts';

type Ignored = Transform['ignored'];

function readsOldSyntax(version: string): boolean {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major < 25 || (major === 25 && minor < 8);
}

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
    syntax === 'old' && !readsOldSyntax(version)
      ? {
          cause: 'old-syntax',
          reason: `It is in the old [ ] syntax, which HTCondor ignores from 25.8 on, and this is ${version}.`,
        }
      : conditions.map((each) => faultInRequirements(each, version)).find(Boolean);
  return { name, setting, settings, syntax, statements, requirements: conditions.at(-1), ignored };
}

/** The rules in JOB_TRANSFORM_NAMES order, those that the scheduler ignores included. */
export function readTransforms(settings: Settings): Transform[] {
  const names = settings.list('JOB_TRANSFORM_NAMES').filter((name) => name.toUpperCase() !== 'NAMES');
  return names.map((name) => readTransform(settings, name));
}
