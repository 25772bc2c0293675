// Finds a deck's ties in a new version of it. A tie in a wrong place would go unnoticed, so only certain ones are carried.
import type { Tie } from '../../../core/forms/decks/kept.ts';
import type { DeckReader } from './reading.ts';

const LINES_ABOVE = 4;
/** A line that stands more often than this marks no place. */
const MOST_OFTEN = 10_000;

type Places = Map<string, Set<number>>;
/** Lines, each with how far it is below the tie's. */
type Landmark = [offset: number, text: string][];

async function placesOf(deck: DeckReader, texts: Iterable<string>): Promise<Places> {
  const places: Places = new Map(Array.from(texts, (text) => [text, new Set()]));
  for await (const { first, lines } of deck.blocks(1, () => true)) {
    lines.forEach((text, index) => {
      const found = places.get(text.trimEnd());
      if (found && found.size <= MOST_OFTEN) found.add(first + index);
    });
  }
  return places;
}

function onlyLine(places: Places, landmark: Landmark): number | undefined {
  if (landmark.some(([, text]) => places.get(text)!.size > MOST_OFTEN)) return undefined;
  const [[offset, text]] = landmark as [Landmark[number]];
  const lines = Array.from(places.get(text)!, (line) => line - offset).filter((line) =>
    landmark.every(([below, each]) => places.get(each)!.has(line + below)),
  );
  return lines.length === 1 ? lines[0] : undefined;
}

/** Bare numbers could mean anything elsewhere, so a landmark has a word. An exponent is none. */
const hasWord = ([, text]: Landmark[number]): boolean => /\p{L}/u.test(text.replace(/[\d.][de][+-]?\d/gi, ''));

/** The line with more and more of those above it, and then the same with the line below in its place. */
async function landmarksOf(deck: DeckReader, line: number): Promise<{ text: string; landmarks: Landmark[] }> {
  const top = Math.max(1, line - LINES_ABOVE);
  const { lines } = await deck.page(top, line - top + 2);
  const around = lines.map((text, index): Landmark[number] => [top + index - line, text.trimEnd()]);
  const upwards = around.filter(([offset]) => offset <= 0).reverse();
  const whole = upwards.map((_, count) => upwards.slice(0, count + 1)).filter((each) => each.some(hasWord));
  const below = around.find(([offset]) => offset === 1);
  const isFramed = below && hasWord(below) && upwards[1] && hasWord(upwards[1]);
  const frames = isFramed ? upwards.slice(1).map((_, count) => [...upwards.slice(1, count + 2), below]) : [];
  return { text: upwards[0]?.[1] ?? '', landmarks: [...whole, ...frames] };
}

/** Where the tie is in a line that differs only in whole numbers before it, as when a node has a new number. */
function columnIn(now: string, was: string, { from }: Tie): number | undefined {
  const [start, rest] = [was.slice(0, from), was.slice(from)];
  if (now === was) return from;
  const shape = (text: string): string => text.replace(/ *(?<![\w.])\d+(?![\w.]) */g, '#');
  const at = now.length - rest.length;
  return now.endsWith(rest) && now[at - 1] === start.at(-1) && shape(now.slice(0, at)) === shape(start)
    ? at
    : undefined;
}

export async function carryTies(
  old: DeckReader,
  fresh: DeckReader,
  ties: readonly Tie[],
): Promise<{ ties: Tie[]; lost: Tie[] }> {
  const marked = [];
  for (const tie of ties) marked.push({ tie, ...(await landmarksOf(old, tie.line)) });
  const texts = new Set(marked.flatMap(({ landmarks }) => landmarks.flat().map(([, text]) => text)));
  const [before, after] = [await placesOf(old, texts), await placesOf(fresh, texts)];
  const carried: Tie[] = [];
  const lost: Tie[] = [];
  for (const { tie, text, landmarks } of marked) {
    const line = landmarks
      .filter((landmark) => onlyLine(before, landmark) === tie.line)
      .map((landmark) => onlyLine(after, landmark))
      .find(Boolean);
    const now = line ? (await fresh.page(line, 1)).lines[0]! : '';
    const from = line && columnIn(now.trimEnd(), text, tie);
    // A field at the end of a line may have gained or lost its blanks.
    const was = from === undefined ? '' : now.slice(from, from + tie.was.length);
    if (was && was.trimEnd() === tie.was.trimEnd()) carried.push({ ...tie, line: line!, from: from!, was });
    else lost.push(tie);
  }
  return { ties: carried, lost };
}
