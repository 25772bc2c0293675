import { PerchError } from '../errors.ts';
import { ClassAd } from './classad.ts';
import { JsonAdReader } from './read-json-ads.ts';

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
