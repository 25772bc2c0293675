import { StreamLanguage, type StringStream } from '@codemirror/language';

interface LineState {
  /** Past the name at the start of a statement. */
  inValue: boolean;
  inString: boolean;
  inQueue: boolean;
  /** Inside the rows of `queue … from (`. */
  inRows: boolean;
  continues: boolean;
}

function readStart(stream: StringStream, state: LineState): string | null {
  if (state.inRows && !stream.match(')')) {
    stream.skipToEnd();
    return null;
  }
  state.inValue = true;
  state.inQueue = Boolean(stream.match(/^queue(?!\S)/i));
  state.inRows = state.inQueue && /\([^)]*$/.test(stream.string);
  if (state.inQueue || stream.match(/^(?:if|elif|else|endif|include|use)\b(?!\s*=)/i)) return 'keyword';
  return stream.match(/^[+-]?[\w.]+/) ? 'propertyName' : null;
}

function readValue(stream: StringStream, state: LineState): string | null {
  if (stream.match(/^\$\$?\w*\((?:[^()]|\([^()]*\))*\)/)) return 'macroName';
  if (stream.eat('"')) state.inString = !state.inString;
  else if (state.inString) stream.match(/^(?:[^"$]+|\$)/);
  else if (state.inQueue && stream.match(/^(?:in|from|matching|files|dirs)(?![\w.-])/i)) return 'keyword';
  else if (stream.match(/^(?:true|false|undefined|\d+(?:\.\d+)?(?: ?[KMGT]B?)?)(?![\w./\\-])/i)) return 'number';
  else {
    stream.match(/^(?:[\w./\\-]+|[^])/);
    return null;
  }
  return 'string';
}

/** Colours only. What the text means is decided in core/submit. */
export const submitLanguage = StreamLanguage.define<LineState>({
  languageData: { commentTokens: { line: '#' } },
  startState: () => ({ inValue: false, inString: false, inQueue: false, inRows: false, continues: false }),
  blankLine(state) {
    state.continues = false;
  },
  token(stream, state) {
    if (stream.sol()) {
      if (!state.continues) state.inValue = state.inString = false;
      state.continues = /\\\s*$/.test(stream.string);
      if (stream.match(/^\s*#[^]*/)) return 'comment';
    }
    if (!state.inString && stream.eatSpace()) return null;
    return state.inValue ? readValue(stream, state) : readStart(stream, state);
  },
});
