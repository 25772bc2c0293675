import { phrasesIn, quotedPhrases, type SuccessRules } from './rules.ts';

/** What one job left behind. */
export interface Evidence {
  /** The sizes of its files that match a name or pattern. */
  sizesOf(pattern: string): Promise<number[]>;
  /** Each of those files in pieces, or with no pattern its standard output and error. */
  textsOf(pattern: string | undefined): Promise<AsyncIterable<string>[]>;
}

/** Programs pad their messages and vary their case. */
const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ');

async function phrasesFound(texts: AsyncIterable<string>[], phrases: string[]): Promise<Set<string>> {
  const found = new Set<string>();
  const overlap = Math.max(...phrases.map((phrase) => plain(phrase).length));
  for (const text of texts) {
    let seen = '';
    for await (const piece of text) {
      seen = plain(seen.slice(-overlap) + piece);
      for (const phrase of phrases) if (seen.includes(plain(phrase))) found.add(phrase);
    }
  }
  return found;
}

/** Why a job that exited well has failed all the same. The text that marks a failure comes first, as it says most. */
export async function faultOf(rules: SuccessRules, evidence: Evidence): Promise<string | undefined> {
  const { file, text, failureText, textIn } = rules;
  const [wanted, unwanted] = [phrasesIn(text), phrasesIn(failureText)];
  const phrases = [...wanted, ...unwanted];
  const texts = phrases.length ? await evidence.textsOf(textIn) : [];
  const found = await phrasesFound(texts, phrases);
  const place = textIn ?? 'Its output';

  const complaint = unwanted.find((phrase) => found.has(phrase));
  if (complaint) return `${place} says "${complaint}"`;
  const sizes = file ? await evidence.sizesOf(file) : undefined;
  if (sizes && !sizes.some(Boolean)) return `${file} ${sizes.length ? 'is empty' : 'did not come back'}`;
  if (textIn && phrases.length && !texts.length) return `${textIn} did not come back`;
  if (wanted.length && !wanted.some((phrase) => found.has(phrase))) return `${place} lacks ${quotedPhrases(text)}`;
  return undefined;
}
