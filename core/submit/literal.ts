import { opensMacro } from './macro-syntax.ts';

/**
 * A value that macro expansion turns back into `text`, on one line. `$$(x)` reaches the job ad as it is.
 * NIL stands for any macro that is never defined.
 */
export function literal(text: string): string {
  return text
    .replace(/\$(\$?\w*)(\(?)/g, (whole, word: string, bracket: string) =>
      bracket && opensMacro(word) ? `$(DOLLAR)${word}(` : whole,
    )
    .replace(/^[ \t]/, '$$(NIL)$&')
    .replace(/[ \t\\]$/, '$&$$(NIL)');
}

/** Undoes `literal`. Other macros are left as they are. */
export function fromLiteral(value: string): string {
  return value.replace(/\$\$|\$\((DOLLAR|NIL)\)/gi, (whole, name?: string) =>
    name ? (name.toUpperCase() === 'NIL' ? '' : '$') : whole,
  );
}
