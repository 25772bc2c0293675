import type { StringStream } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { placeholder } from '@codemirror/view';
import { lineLanguage, MACRO, type LineState } from './line-language.ts';

const verbs =
  /^(?:if|elif|else|endif|include|use|requirements|name|universe|transform|set|default|evalset|evalmacro|copy|rename|delete)\b(?!\s*@?=)/i;

function readStart(stream: StringStream): string | null {
  if (stream.match(verbs) || stream.match(/^@\w+/)) return 'keyword';
  return stream.match(/^[\w.]+(?=\s*@?=(?![=?!]))/) ? 'propertyName' : null;
}

function readValue(stream: StringStream, state: LineState): string | null {
  if (stream.match(MACRO)) return 'macroName';
  if (stream.eat('"')) state.inString = !state.inString;
  else if (state.inString) stream.match(/^(?:\\"|[^"$\\]+)/);
  else if (stream.match(/^(?:@=\w*|(?:is|isnt)\b)/i)) return 'keyword';
  else if (stream.match(/^(?:true|false|undefined|\d+(?:\.\d+)?)(?![\w.])/i)) return 'number';
  else {
    stream.match(/^[\w.]+/);
    return null;
  }
  return 'string';
}

/** Colours only. What the text means is decided in core/pool/site. */
export const configLanguage: Extension = [
  placeholder('The forms write HTCondor configuration here. You can also type or paste your own.'),
  lineLanguage({}, readStart, readValue),
];
