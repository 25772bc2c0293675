import { StreamLanguage, type StringStream } from '@codemirror/language';

/** What submit files and configuration files both keep from token to token. */
export interface LineState {
  /** Past the first word of a statement. */
  inValue: boolean;
  inString: boolean;
  continues: boolean;
}

type Reader<State> = (stream: StringStream, state: State) => string | null;

export const MACRO = /^\$\$?\w*\((?:[^()]|\([^()]*\))*\)/;

/** Colours for `name = value` lines. Whatever the readers make of a text, the stream moves on, as CodeMirror demands. */
export function lineLanguage<Own extends object>(
  own: Own,
  readStart: Reader<LineState & Own>,
  readValue: Reader<LineState & Own>,
): StreamLanguage<LineState & Own> {
  function read(stream: StringStream, state: LineState & Own): string | null {
    if (stream.sol()) {
      if (!state.continues) state.inValue = state.inString = false;
      state.continues = stream.string.trimEnd().endsWith('\\');
      if (stream.match(/^\s*#[^]*/)) return 'comment';
    }
    if (!state.inString && stream.eatSpace()) return null;
    if (state.inValue) return readValue(stream, state);
    state.inValue = true;
    const style = readStart(stream, state);
    return stream.current() ? style : readValue(stream, state);
  }

  return StreamLanguage.define<LineState & Own>({
    languageData: { commentTokens: { line: '#' } },
    startState: () => ({ ...own, inValue: false, inString: false, continues: false }),
    blankLine(state) {
      state.continues = false;
    },
    token(stream, state) {
      const style = read(stream, state);
      if (!stream.current()) stream.next();
      return style;
    },
  });
}
