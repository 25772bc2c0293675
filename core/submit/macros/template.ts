import { nextReference, type MacroReference } from '../../macro-syntax.ts';

export interface CompiledReference extends MacroReference {
  /** The lower-case name in `$(name:fallback)`. */
  macro: string;
  fallback: string | undefined;
}

/** Plain text and references in turn. */
export type CompiledValue = (string | CompiledReference)[];

const isDollar = ({ call, body }: MacroReference): boolean => !call && body.toLowerCase() === 'dollar';

/** The first reference that `wanted` accepts. */
export function findReference(
  text: string,
  wanted: (reference: MacroReference) => boolean,
): CompiledReference | undefined {
  let found = nextReference(text);
  while (found && !wanted(found)) found = nextReference(text, found.to);
  return found && withName(found);
}

function withName({ from, to, call, body }: MacroReference): CompiledReference {
  const colon = body.indexOf(':');
  const macro = (colon < 0 ? body : body.slice(0, colon)).toLowerCase();
  return { from, to, call, body, macro, fallback: colon < 0 ? undefined : body.slice(colon + 1) };
}

/** The next reference to replace. `$(DOLLAR)` waits until all others are done. */
export function firstReference(text: string): CompiledReference | undefined {
  return findReference(text, (reference) => !isDollar(reference));
}

/** The last pass. As in condor_submit, each new `$` is read again together with what follows it. */
export function replaceDollars(text: string): string {
  let done = '';
  let rest = text;
  for (let found = findReference(rest, isDollar); found; found = findReference(rest, isDollar)) {
    done += rest.slice(0, found.from);
    rest = rest.slice(found.to);
    // Only a bracket can make the new $ part of a macro, and only another $ can hide one behind it.
    if (/^\w*[($]/.test(rest)) rest = `$${rest}`;
    else done += '$';
  }
  return done + rest;
}

/** Whether plain text has a `$` that could become a macro once its neighbours are expanded, as in `$(a_$(b))`. */
export function hasLooseDollar(text: string): boolean {
  return text.includes('$') && text.replace(/\$\$\w*[^\w$]|\$\(dollar\)|\$\w*[^\w$(]/gi, '').includes('$');
}

function compile(text: string): CompiledValue | null {
  const template: CompiledValue = [];
  let rest = text;
  for (let reference = firstReference(rest); reference; reference = firstReference(rest)) {
    if (reference.from) template.push(rest.slice(0, reference.from));
    template.push(reference);
    rest = rest.slice(reference.to);
  }
  if (rest) template.push(rest);
  return template.some((part) => typeof part === 'string' && hasLooseDollar(part)) ? null : template;
}

const TEMPLATES_KEPT = 2000;
const templates = new Map<string, CompiledValue | null>();

/** Null for a value whose parts can't be expanded one by one. */
export function templateOf(text: string): CompiledValue | null {
  let template = templates.get(text);
  if (template === undefined) {
    if (templates.size >= TEMPLATES_KEPT) templates.clear();
    templates.set(text, (template = compile(text)));
  }
  return template;
}
