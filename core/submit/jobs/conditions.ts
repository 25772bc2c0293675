import type { Conditional } from '../document.ts';
import { trimSpace } from '../lines.ts';
import type { Expander } from '../macros/expander.ts';
import { isDecimal } from '../macros/numbers.ts';
import { limits, quoted, Refusal } from '../refusal.ts';
import { compareVersion } from '../world.ts';
import { templateText } from './site-templates.ts';

const isTrueWord = (text: string): boolean => /^(?:true|yes|t)$/i.test(text);
const isFalseWord = (text: string): boolean => /^(?:false|no|f)$/i.test(text);
const refusal = (message: string): Refusal => new Refusal('conditional', message);

function isDefined(name: string, expander: Expander): boolean {
  if (!name) return false;
  if (isDecimal(name) || isTrueWord(name) || isFalseWord(name)) return expander.raw(name) !== '';
  if (/^(?=.*[a-z])[\w./]+$/i.test(name)) return Boolean(expander.raw(name));
  const template = /^use +template:(\w+)$/i.exec(name);
  if (template) return templateText(template[1]!, expander.scope.world) !== undefined;
  throw refusal(`Follow "defined" with the name of one macro, not ${quoted(name)}.`);
}

function holds(text: string, expander: Expander): boolean {
  if (isTrueWord(text) || isFalseWord(text)) return isTrueWord(text);
  if (isDecimal(text) && !text.startsWith('+')) return Number(text) !== 0;
  const defined = /^defined(?:\s+(.*))?$/i.exec(text);
  if (defined) return isDefined(defined[1] ?? '', expander);
  const [, operator, version = ''] = /^version\s*([<>=]=?|!=)\s*v?(\d+\.\d+(?:\.\d+)?)/i.exec(text) ?? [];
  if (!operator || parseInt(version, 10) < 6) {
    throw refusal(
      `"if" takes only true, false, a number, "defined name" or "version >= 24.0", not ${quoted(text)}. ` +
        'To compare, set a macro such as same = $(a) == 1 and write "if $INT(same)".',
    );
  }
  const order = compareVersion(expander.scope.world.submitter, version);
  return operator === '!=' ? order !== 0 : operator.includes(order < 0 ? '<' : order > 0 ? '>' : '=');
}

export function testCondition(condition: string, expander: Expander): boolean {
  const text = trimSpace(expander.expand(condition));
  const inverted = text.startsWith('!');
  const rest = inverted ? trimSpace(text.slice(1)) : text;
  return (!rest && condition.includes('$') ? false : holds(rest, expander)) !== inverted;
}

interface Branch {
  opening: Conditional;
  isLive: boolean;
  /** No later branch can be taken. */
  isSettled: boolean;
  hasElse: boolean;
}

/** The `if` statements that are open at a place in one file. */
export class Branches {
  #open: Branch[] = [];
  #wasCutByQueue = false;

  get isLive(): boolean {
    return this.#open.at(-1)?.isLive ?? true;
  }

  get unclosed(): Conditional | undefined {
    return this.#open.at(-1)?.opening;
  }

  /** condor_submit starts afresh after each queue statement. */
  forget(): void {
    this.#wasCutByQueue ||= this.#open.length > 0;
    this.#open = [];
  }

  /** Where `test` gives undefined, nobody can know: that branch is read, and so are the ones after it. */
  follow(statement: Conditional, test: () => boolean | undefined): void {
    const { kind } = statement;
    if (kind === 'if') this.#open.push({ opening: statement, isLive: false, isSettled: !this.isLive, hasElse: false });
    if (kind === 'if' && this.#open.length === limits.conditionalDepth + 1) {
      throw refusal(`No more than ${limits.conditionalDepth} "if" statements can be inside one another.`);
    }
    const branch = this.#open.at(-1);
    if (!branch) {
      throw refusal(
        this.#wasCutByQueue
          ? 'condor_submit loses track of an "if" at a queue statement. Move the queue statement below "endif".'
          : `This "${kind}" has no "if" before it.`,
      );
    }
    if (kind === 'endif') return void this.#open.pop();
    if (branch.hasElse) throw refusal(`An "${kind}" cannot follow "else". Close the "if" with "endif" first.`);
    branch.hasElse = kind === 'else';
    branch.isLive = false;
    if (branch.isSettled) return;
    const outcome = kind === 'else' || test();
    branch.isLive = outcome !== false;
    branch.isSettled = outcome === true;
  }
}
