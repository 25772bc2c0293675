import { PerchError } from '../errors.ts';
import { classAdLimits } from './limits.ts';
import { parseExpression } from './parse.ts';
import { printExpression, printValue, quoteString } from './print.ts';
import type { AdSink } from './read-ads.ts';

/** One token after any blanks. JSON.parse would round big integers, lose the point of 1.0 and hide the mark of `\/Expr`. */
const token = /\s*(?:"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}:,]|[-+.\w]+)/y;
const scalar = /^(?:true|false|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

/** Thrown where the text runs out, so that the ad is read again once more has come. */
const needsMore = Symbol('needs more');

/** An array of objects, or objects one after another. */
export class JsonAdReader {
  private readonly sink: AdSink;
  private text = '';
  private position = 0;
  /** Waiting until the text has doubled keeps the rereading of one long ad linear. */
  private retryLength = 0;
  private isInArray = false;
  private count = 0;

  constructor(sink: AdSink) {
    this.sink = sink;
  }

  push(chunk: string): void {
    this.text += chunk;
    if (this.text.length >= this.retryLength) this.readAds();
  }

  end(): void {
    this.readAds();
    if (this.isInArray || this.text.trim() !== '') throw this.refusal('is cut short');
  }

  private readAds(): void {
    let done = 0;
    this.position = 0;
    try {
      for (; ; done = this.position) {
        const first = this.next();
        if (first === '{') {
          for (const [name, text] of this.fields(0)) this.sink.attribute(name, text);
          this.count++;
          this.sink.endAd();
        } else if (first === (this.isInArray ? ']' : '[')) this.isInArray = !this.isInArray;
        else if (first !== ',') throw this.refusal();
      }
    } catch (error) {
      if (error !== needsMore) throw error;
    }
    this.text = this.text.slice(done);
    this.retryLength = this.text.length * 2;
  }

  private next(): string {
    token.lastIndex = this.position;
    if (!token.test(this.text)) {
      const rest = this.text.slice(this.position).trimStart();
      throw rest === '' || rest.startsWith('"') ? needsMore : this.refusal();
    }
    const text = this.text.slice(this.position, token.lastIndex).trimStart();
    this.position = token.lastIndex;
    if (this.position === this.text.length && !'[]{},'.includes(text)) throw needsMore;
    return text;
  }

  private sequence<T>(closer: string, read: (first: string) => T): T[] {
    const items: T[] = [];
    for (let next = this.next(); next !== closer; next = this.next()) {
      if (items.length > 0 && next !== ',') throw this.refusal();
      items.push(read(items.length > 0 ? this.next() : next));
    }
    return items;
  }

  private fields(depth: number): [name: string, text: string][] {
    return this.sequence('}', (name) => {
      if (!name.startsWith('"') || this.next() !== ':') throw this.refusal();
      return [this.string(name), this.value(this.next(), depth)];
    });
  }

  private value(first: string, depth: number): string {
    if (depth > classAdLimits.nesting) throw this.refusal(`is nested more than ${classAdLimits.nesting} deep`);
    if (first.startsWith('"\\/Expr(') && first.endsWith(')\\/"')) return oldSyntax(this.string(first).slice(6, -2));
    if (first.startsWith('"')) {
      if (!first.includes('\\')) return first;
      return depth === 0 ? printValue(this.string(first)) : quoteString(this.string(first));
    }
    if (first === '[') return `{ ${this.sequence(']', (item) => this.value(item, depth + 1)).join(',')} }`;
    if (first === '{') {
      const fields = this.fields(depth + 1).map(
        ([name, text]) => `${/^\w+$/.test(name) ? name : `'${name}'`} = ${text}`,
      );
      return `[ ${fields.join('; ')} ]`;
    }
    if (first === 'null') return 'undefined';
    if (scalar.test(first)) return first;
    throw this.refusal();
  }

  private string(quoted: string): string {
    try {
      return quoted.includes('\\') ? JSON.parse(quoted) : quoted.slice(1, -1);
    } catch {
      throw this.refusal();
    }
  }

  private refusal(fault = 'is not valid JSON'): PerchError {
    return new PerchError('bad-ads', `Ad ${this.count + 1} ${fault}. Save the output of condor_status -json again.`);
  }
}

/** `-json` writes expressions with C's escapes; the two syntaxes differ only where there is a backslash. */
function oldSyntax(text: string): string {
  const parsed = text.includes('\\') ? parseExpression(text, { syntax: 'new' }) : undefined;
  return parsed?.ok ? printExpression(parsed.expr) : text;
}
