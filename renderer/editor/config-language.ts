import { StreamLanguage, type StringStream } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { placeholder } from '@codemirror/view';

interface LineState {
  /** Past the first word of a statement. */
  inValue: boolean;
  inString: boolean;
  continues: boolean;
}

const verbs =
  /^(?:if|elif|else|endif|include|use|requirements|name|universe|transform|set|default|evalset|evalmacro|copy|rename|delete)\b(?!\s*@?=)/i;

function readStart(stream: StringStream, state: LineState): string | null {
  state.inValue = true;
  if (stream.match(verbs) || stream.match(/^@\w+/)) return 'keyword';
  return stream.match(/^[\w.]+(?=\s*@?=(?![=?!]))/) ? 'propertyName' : null;
}

function readValue(stream: StringStream, state: LineState): string | null {
  if (stream.match(/^\$\$?\w*\((?:[^()]|\([^()]*\))*\)/)) return 'macroName';
  if (stream.eat('"')) state.inString = !state.inString;
  else if (state.inString) stream.match(/^(?:\\"|[^"$\\]+|[^])/);
  else if (stream.match(/^(?:@=\w*|(?:is|isnt)\b)/i)) return 'keyword';
  else if (stream.match(/^(?:true|false|undefined|\d+(?:\.\d+)?)(?![\w.])/i)) return 'number';
  else {
    stream.match(/^(?:[\w.]+|[^])/);
    return null;
  }
  return 'string';
}

/** Colours only. What the text means is decided in core/site. */
export const configLanguage: Extension = [
  placeholder('The forms write HTCondor configuration here. You can also type or paste your own.'),
  StreamLanguage.define<LineState>({
    languageData: { commentTokens: { line: '#' } },
    startState: () => ({ inValue: false, inString: false, continues: false }),
    blankLine(state) {
      state.continues = false;
    },
    token(stream, state) {
      if (stream.sol()) {
        if (stream.match(/^\s*#[^]*/)) return 'comment';
        if (!state.continues) state.inValue = state.inString = false;
        state.continues = /\\\s*$/.test(stream.string);
      }
      if (!state.inString && stream.eatSpace()) return null;
      return state.inValue ? readValue(stream, state) : readStart(stream, state);
    },
  }),
];
