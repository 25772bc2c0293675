import type { StringStream } from '@codemirror/language';
import { lineLanguage, MACRO, type LineState } from './line-language.ts';

interface QueueState {
  inQueue: boolean;
  /** Inside the rows of `queue … from (`. */
  inRows: boolean;
}

function readStart(stream: StringStream, state: QueueState): string | null {
  if (state.inRows && !stream.match(')')) {
    stream.skipToEnd();
    return null;
  }
  state.inQueue = Boolean(stream.match(/^queue(?!\S)/i));
  state.inRows = state.inQueue && stream.string.lastIndexOf('(') > stream.string.lastIndexOf(')');
  if (state.inQueue || stream.match(/^(?:if|elif|else|endif|include|use)\b(?!\s*=)/i)) return 'keyword';
  return stream.match(/^[+-]?[\w.]+/) ? 'propertyName' : null;
}

function readValue(stream: StringStream, state: LineState & QueueState): string | null {
  if (stream.match(MACRO)) return 'macroName';
  if (stream.eat('"')) state.inString = !state.inString;
  else if (state.inString) stream.match(/^[^"$]+/);
  else if (state.inQueue && stream.match(/^(?:in|from|matching|files|dirs)(?![\w.-])/i)) return 'keyword';
  else if (stream.match(/^(?:true|false|undefined|\d+(?:\.\d+)?(?: ?[KMGT]B?)?)(?![\w./\\-])/i)) return 'number';
  else {
    stream.match(/^[\w./\\-]+/);
    return null;
  }
  return 'string';
}

/** Colours only. What the text means is decided in core/submit. */
export const submitLanguage = lineLanguage<QueueState>({ inQueue: false, inRows: false }, readStart, readValue);
