import { plural } from '../../words.ts';
import { hasLatePart } from '../late.ts';
import { limits, Refusal } from '../refusal.ts';
import type { Lookup, World } from '../world.ts';
import { callFunction } from './functions.ts';
import { randomFraction } from './table.ts';
import {
  findReference,
  firstReference,
  hasLooseDollar,
  replaceDollars,
  templateOf,
  type CompiledReference,
} from './template.ts';

/** What macros mean at one place in the file, or for one job. */
export interface MacroScope {
  readonly world: World;
  readonly lookup: Lookup;
  /** The job's number, on which random draws depend. */
  readonly index: number;
  /** `$(Cluster)` gives a late part. */
  readonly defers?: boolean;
  /** The unexpanded value of a macro, by its lower-case name. */
  raw(macro: string, expander: Expander): string | undefined;
}

/** Characters that one value may have read over and over. */
const MOST_REREAD = 10 * limits.valueLength;

function endless(): Refusal {
  const most = `${limits.macroDepth} deep or ${plural(limits.macroSteps, 'time')}`;
  return new Refusal('macro-limit', `Macros here expand more than ${most}. Look for two that refer to each other.`);
}

/** Expands one value, within the limits. */
export class Expander {
  /** Set once the value has used something that can differ from job to job. */
  varies = false;
  readonly scope: MacroScope;
  /** What is being expanded, so that each value has random draws of its own. */
  readonly subject: string;
  #steps = 0;
  #depth = 0;
  #reread = 0;
  #draws = 0;

  constructor(scope: MacroScope, subject: string) {
    this.scope = scope;
    this.subject = subject;
  }

  expand(text: string): string {
    if (!text.includes('$')) return text;
    this.#enter();
    const expanded = this.#byParts(text) ?? this.#byRereading(text, firstReference);
    this.#depth--;
    return expanded.includes('$') ? replaceDollars(expanded) : expanded;
  }

  /** `x = $(x) more` takes the earlier value at once, and leaves other macros for later. */
  expandSelf(text: string, macro: string): string {
    if (!text.includes('$') || !text.toLowerCase().includes(macro)) return text;
    return this.#byRereading(text, (rest) =>
      findReference(
        rest,
        ({ call, body }) => (!call || call[0] === 'F') && body.split(':')[0]!.toLowerCase() === macro,
      ),
    );
  }

  raw(name: string): string | undefined {
    return this.scope.raw(name.toLowerCase(), this);
  }

  /** A function's argument: the macro of that name if there is one, or else the text itself. */
  argument(name: string): string {
    return this.expand(this.raw(name) ?? name);
  }

  /** What `argument` would give for a macro, without using up its random draws. */
  preview(name: string): string | undefined {
    const [raw, draws] = [this.raw(name), this.#draws];
    const value = raw && this.expand(raw);
    if (!value || !hasLatePart(value)) this.#draws = draws;
    return value;
  }

  /** A whole number from 0 up to, but without, `count`. */
  draw(count: number): number {
    this.varies = true;
    const { world, index } = this.scope;
    return Math.floor(randomFraction(world.seed, index, this.subject, this.#draws++) * count);
  }

  #enter(): void {
    if (++this.#depth > limits.macroDepth) throw endless();
  }

  #replacement(reference: CompiledReference): string {
    if (++this.#steps > limits.macroSteps) throw endless();
    if (reference.call) return callFunction(reference, this);
    return this.scope.raw(reference.macro, this) || (reference.fallback ?? '');
  }

  /** The quick way, which gives up wherever a replacement could join its neighbours into a new macro. */
  #byParts(text: string): string | undefined {
    const template = templateOf(text);
    if (!template) return undefined;
    let result = '';
    for (const part of template) {
      const piece = typeof part === 'string' ? part : this.#expandPart(part);
      if (piece === undefined) return undefined;
      result = withinLength(result + piece);
    }
    return result;
  }

  #expandPart(reference: CompiledReference): string | undefined {
    const value = this.#replacement(reference);
    if (!value.includes('$')) return value;
    this.#enter();
    try {
      const expanded = this.#byParts(value);
      return expanded === undefined || hasLooseDollar(expanded) ? undefined : expanded;
    } catch (error) {
      if (error instanceof Refusal && !reference.call) error.macro ??= reference.macro;
      throw error;
    } finally {
      this.#depth--;
    }
  }

  /** The language's own rule: replace the first reference, and start again. */
  #byRereading(text: string, find: (text: string) => CompiledReference | undefined): string {
    let done = '';
    let rest = text;
    for (let reference = find(rest); reference; reference = find(rest)) {
      const settled = rest.indexOf('$');
      done += rest.slice(0, settled);
      rest = rest.slice(settled, reference.from) + this.#replacement(reference) + rest.slice(reference.to);
      withinLength(done + rest);
      if ((this.#reread += rest.length) > MOST_REREAD) throw endless();
    }
    return done + rest;
  }
}

function withinLength(text: string): string {
  if (text.length <= limits.valueLength) return text;
  const most = plural(limits.valueLength, 'character');
  throw new Refusal('macro-limit', `This value expands to more than ${most}. Put long data in an input file.`);
}
