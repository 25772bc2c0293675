import { PerchError } from '../errors.ts';
import { ClassAd } from './classad.ts';
import { classAdLimits } from './limits.ts';
import { parseExpression } from './parse.ts';
import { printExpression, printValue, quoteString } from './print.ts';

/** One token after any blanks. JSON.parse would round big integers, lose the point of 1.0 and hide the mark of `\/Expr`. */
const token = /\s*(?:"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}:,]|[-+.\w]+)/y;
const scalar = /^(?:true|false|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

/** Thrown where the text runs out, so that the ad is read again once more has come. */
const needsMore = Symbol('needs more');

/** An array of objects, or objects one after another. */
class JsonAdReader {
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

/** Receives each attribute as expression text in the syntax of `-long`, then the end of its ad. */
export interface AdSink {
  attribute(name: string, text: string): void;
  endAd(): void;
}

interface FormatReader {
  push(chunk: string): void;
  end(): void;
}

/** Reads what `condor_status -long` or `-json` prints, in chunks that may be cut anywhere. */
export class AdReader {
  private readonly sink: AdSink;
  private reader: FormatReader | undefined;
  private leadingBlanks = '';

  constructor(sink: AdSink) {
    this.sink = sink;
  }

  push(chunk: string): void {
    if (this.reader) return this.reader.push(chunk);
    const first = chunk.trimStart()[0];
    this.leadingBlanks += chunk;
    if (first === undefined) return;
    this.reader = first === '[' || first === '{' ? new JsonAdReader(this.sink) : new LongAdReader(this.sink);
    this.reader.push(this.leadingBlanks);
    this.leadingBlanks = '';
  }

  end(): void {
    this.reader?.end();
  }
}

export function readAds(text: string): ClassAd[] {
  const ads: ClassAd[] = [];
  let ad = new ClassAd();
  const reader = new AdReader({
    attribute: (name, value) => ad.setText(name, value),
    endAd() {
      ads.push(ad);
      ad = new ClassAd();
    },
  });
  reader.push(text);
  reader.end();
  return ads;
}

/** `Name = value` lines, with a blank line after each ad. */
class LongAdReader {
  private readonly sink: AdSink;
  private unfinishedLine = '';
  private lineNumber = 0;
  private isInAd = false;
  /** Ads list the same names in the same order, and most values repeat, so the last ad's line at this place is a good guess. */
  private readonly expected: { name: string; prefix: string; line: string; text: string }[] = [];
  private place = 0;

  constructor(sink: AdSink) {
    this.sink = sink;
  }

  push(chunk: string): void {
    let start = 0;
    for (let end; (end = chunk.indexOf('\n', start)) >= 0; start = end + 1) {
      this.line(start > 0 ? chunk.slice(start, end) : this.unfinishedLine + chunk.slice(0, end));
    }
    this.unfinishedLine = start > 0 ? chunk.slice(start) : this.unfinishedLine + chunk;
  }

  end(): void {
    this.line(this.unfinishedLine);
    this.unfinishedLine = '';
    this.endAd();
  }

  private line(line: string): void {
    this.lineNumber++;
    const expected = this.expected[this.place];
    if (expected?.line !== line) {
      if (!expected || !line.startsWith(expected.prefix)) return this.unexpectedLine(line.trim());
      expected.line = line;
      expected.text = line.slice(expected.prefix.length).trim();
    }
    this.attribute(expected.name, expected.text);
  }

  private unexpectedLine(line: string): void {
    // The tools put "-- Schedd: …" above a queue, and the history file has "*** …" between ads.
    if (line === '' || line.startsWith('--') || line.startsWith('***')) return this.endAd();
    if (line.startsWith('#')) return;
    const equals = line.indexOf('=');
    const name = line.slice(0, Math.max(equals, 0)).trimEnd();
    if (name === '' || name.includes(' ')) throw this.refusal(line);
    const text = line.slice(equals + 1).trim();
    this.expected[this.place] = { name, prefix: `${name} = `, line, text };
    this.attribute(name, text);
  }

  private attribute(name: string, text: string): void {
    this.isInAd = true;
    this.place++;
    this.sink.attribute(name, text);
  }

  private endAd(): void {
    if (this.isInAd) this.sink.endAd();
    this.isInAd = false;
    this.place = 0;
  }

  private refusal(line: string): PerchError {
    return new PerchError(
      'bad-ads',
      `Line ${this.lineNumber} is not of the form Name = value. Save the output of condor_status -long or -json.`,
      line.slice(0, 200),
    );
  }
}
