import { literalExpr, type Expr } from '../../classad/ast.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { Abandoned, classAdLimits } from '../../classad/limits.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { printExpression, printValue } from '../../classad/print.ts';
import { compileRegex } from '../../classad/regex/regex.ts';
import { withoutParentheses } from '../../classad/shape.ts';
import { isAd, isList, truthOf, type Value } from '../../classad/value.ts';
import { Branches, testCondition } from '../../submit/jobs/conditions.ts';
import type { Expander } from '../../submit/macros/expander.ts';
import { quoted, Refusal } from '../../submit/refusal.ts';
import { sameName } from '../../text.ts';
import { daemonExpander } from '../settings.ts';
import type { Transform, TransformOptions, TransformStatement } from './transform.ts';
import { keptByScheduler, type WorkingAd } from './working-ad.ts';

/**
 * Each name that `/pattern/` matches, ignoring case, with `replacement` after its \0 to \9 are filled in.
 * Undefined for a pattern that does not compile.
 */
function matchNames(
  written: string,
  replacement: string,
  names: readonly string[],
): [from: string, to: string][] | undefined {
  const [, pattern = '', flags = ''] = /^\/([^/]*)\/(.*)$/.exec(written) ?? [];
  if (/[^gmiU]/.test(flags))
    throw new Refusal('transform-fails', `Only i, m, g and U may follow the pattern in ${quoted(written)}.`);
  let left: number = classAdLimits.steps;
  const budget = {
    spend(steps: number): void {
      if ((left -= steps) < 0) throw new Abandoned();
    },
  };
  try {
    const regex = compileRegex(flags.includes('U') ? `(?U)${pattern}` : pattern, 'i', budget);
    if (!regex) return undefined;
    return names.toSorted().flatMap((name) => {
      const bounds = regex.match(name, budget);
      if (!bounds) return [];
      const lastGroup = bounds.findLastIndex((bound) => bound >= 0) >> 1;
      const filled = replacement.replace(/\\(\d)/g, (whole, digit: string) => {
        const group = Number(digit);
        return group > lastGroup ? whole : name.substring(bounds[2 * group]!, bounds[2 * group + 1]);
      });
      return [[name, filled]];
    });
  } catch (error) {
    if (!(error instanceof Abandoned)) throw error;
    throw new Refusal(
      'transform-fails',
      `The pattern ${quoted(written)} is too involved for Perch to follow. Simplify it.`,
    );
  }
}

const isAttributeName = (name: string): boolean => /^[a-z_]\w*$/i.test(name);
const refusal = (message: string): Refusal => new Refusal('transform-fails', message);

/** One rule at work on one job. A `Refusal` from it means that the scheduler refuses the job. */
export class RuleRun {
  readonly notes = new Set<string>();
  readonly #transform: Transform;
  readonly #job: WorkingAd;
  readonly #macros: Map<string, string>;
  readonly #options: TransformOptions;
  readonly #version: string;

  /** `macros` lasts from rule to rule, for one job. */
  constructor(transform: Transform, job: WorkingAd, macros: Map<string, string>, options: TransformOptions) {
    this.#transform = transform;
    this.#job = job;
    this.#macros = macros;
    this.#options = options;
    this.#version = options.version ?? transform.settings.version;
  }

  run(): void {
    const branches = new Branches();
    for (const statement of this.#transform.statements) {
      const { verb, value, range } = statement;
      if (verb === 'if' || verb === 'elif' || verb === 'else' || verb === 'endif') {
        branches.follow({ kind: verb, condition: value, range, line: 0 }, () => this.#holds(value));
      } else if (branches.isLive) this.#follow(statement);
    }
    if (branches.unclosed) throw refusal('An "if" is never closed. End it with "endif".');
    const invalid = this.#job.markedNames().find((name) => !isAttributeName(name));
    if (invalid) throw refusal(`${quoted(invalid)} cannot be an attribute's name. Use only letters, digits and _.`);
  }

  parse(text: string): Expr | undefined {
    return tryParseExpression(text, { version: this.#version });
  }

  /** Undefined where the scheduler gives up, as when attributes refer to each other in a circle. */
  evaluated(expr: Expr): { value: Value } | undefined {
    let gaveUp = false;
    const value = evaluate(expr, {
      my: this.#job.ad,
      now: this.#options.now,
      version: this.#version,
      onUnknown: (reason) => this.notes.add(`Perch can't tell what the scheduler gets here, because ${reason}.`),
      onGiveUp: () => (gaveUp = true),
    });
    if (gaveUp)
      this.notes.add(
        `The scheduler can't evaluate ${quoted(printExpression(expr))}. Look for attributes that refer to each other.`,
      );
    return gaveUp ? undefined : { value };
  }

  isTrue(expr: Expr): boolean {
    return truthOf(this.evaluated(expr)?.value) === true;
  }

  #macro(macro: string): string | undefined {
    const own = this.#macros.get(macro);
    if (own !== undefined) return own;
    const expr = macro.startsWith('my.') ? this.#job.ad.get(macro.slice('my.'.length)) : undefined;
    if (expr) {
      const inner = withoutParentheses(expr);
      return inner.kind === 'literal' && typeof inner.value === 'string' ? inner.value : printExpression(expr);
    }
    return this.#transform.settings.get(macro)?.raw ?? this.#options.submitter?.config[macro.toUpperCase()];
  }

  #expander(): Expander {
    return daemonExpander(this.#version, (macro) => this.#macro(macro), this.#options.now);
  }

  #expand(text: string): string {
    for (const [written, name] of text.matchAll(/(?<!\$)\$\((\w+)\)/g)) {
      const macro = name!.toLowerCase();
      if (macro === 'dollar' || this.#macro(macro) !== undefined) continue;
      this.notes.add(`${written} is not set in the settings that Perch read, so it counts as empty.`);
    }
    return this.#expander().expand(text);
  }

  /** Beyond the conditions of a submit file, the scheduler takes an expression, but only while that is true. */
  #holds(condition: string): boolean {
    try {
      return testCondition(condition, this.#expander());
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'conditional') throw error;
      const [, not, text = ''] = /^\s*(!?)\s*(.*?)\s*$/s.exec(this.#expander().expand(condition)) ?? [];
      const expr = /^[\w./]*$/.test(text) ? undefined : this.parse(text);
      if (expr && this.isTrue(expr)) return !not;
      throw refusal(
        `"if" can't test ${quoted(not + text)}. Write "EVALMACRO test = (…) =?= true" first, and then "if $(test)".`,
      );
    }
  }

  #follow(statement: TransformStatement): void {
    const { verb, target, value, text } = statement;
    switch (verb) {
      case 'macro': {
        const macro = this.#expander().expand(target).toLowerCase();
        if (macro === 'requirements')
          this.notes.add('"REQUIREMENTS =" sets a macro, and is no condition. Leave out the =.');
        return void this.#macros.set(macro, this.#expander().expandSelf(value, macro));
      }
      case 'DEFAULT':
        return this.#job.ad.has(target) ? undefined : this.#assign(statement);
      case 'SET':
      case 'EVALSET':
      case 'EVALMACRO':
        return this.#assign(statement);
      case 'COPY':
      case 'RENAME':
      case 'DELETE':
        return this.#move(statement);
      case 'unknown':
        throw refusal(
          `The scheduler can't read ${quoted(text)}. Write SET, DEFAULT, EVALSET, EVALMACRO, COPY or RENAME with a name and a value, or DELETE with a name.`,
        );
      default:
    }
  }

  #assign({ verb, target, value }: TransformStatement): void {
    const text = this.#expand(value);
    const expr = this.parse(text);
    if (!expr) return void this.notes.add(`${verb} ${target} does nothing, because ${quoted(text)} is no expression.`);
    if (verb === 'SET' || verb === 'DEFAULT') return this.#set(target, expr);
    const evaluated = this.evaluated(expr);
    if (!evaluated) return;
    const result = evaluated.value;
    if (verb === 'EVALMACRO')
      this.#macros.set(target.toLowerCase(), typeof result === 'string' ? result : printValue(result));
    else
      this.#set(
        target,
        isList(result) || isAd(result) ? (this.parse(printValue(result)) ?? expr) : literalExpr(result),
      );
  }

  #set(name: string, expr: Expr): void {
    if (keptByScheduler.test(name)) this.notes.add(`The scheduler lets no rule change ${name}.`);
    this.#job.set(name, expr);
  }

  #move({ verb, target, value }: TransformStatement): void {
    const replacement = this.#expand(value);
    const job = this.#job;
    const pairs = target.startsWith('/')
      ? matchNames(target, replacement, job.ownNames())
      : [[target, replacement] as const];
    if (!pairs) return void this.notes.add(`${verb} does nothing, because ${quoted(target)} is no pattern.`);
    for (const [from, to] of pairs) {
      const expr = job.ad.get(from.toLowerCase());
      if (!expr) continue;
      if (verb === 'DELETE') job.delete(from);
      else if (!isAttributeName(to))
        this.notes.add(`${verb} ${from} does nothing, because ${quoted(to)} cannot be a name.`);
      else {
        if (verb === 'RENAME') job.hide(from);
        this.#set(to, expr);
        const stays = verb === 'RENAME' && !job.markedNames().some((name) => sameName(name, from));
        if (stays)
          this.notes.add(
            `RENAME hides ${from} from later rules, but the queued job keeps it. COPY and DELETE would remove it.`,
          );
      }
    }
  }
}
