import pLimit from 'p-limit';
import type { DeckSource, VaryCalls } from '../../../core/api/vary.ts';
import { resolve } from '../../../core/submit/paths.ts';
import { platform } from '../workspace/world.ts';
import { carryTies } from './carry.ts';
import { DeckReader } from './reading.ts';
import { keepTemplate, newTemplate, recordAt, versionAt, writeChanged } from './templates.ts';

export function varyCalls(): VaryCalls {
  const queue = pLimit(1);
  const reads = new Set<Promise<unknown>>();
  let writes = 0;
  let offers = 0;

  /** Reads go side by side, so that a long search does not hold up the paging. */
  async function reading<Answer>(source: DeckSource, read: (deck: DeckReader) => Promise<Answer>): Promise<Answer> {
    const { answer } = await queue(async () => {
      const answer = read(await DeckReader.of(source));
      const ended: Promise<unknown> = answer.catch(() => {}).then(() => reads.delete(ended));
      reads.add(ended);
      return { answer };
    });
    return answer;
  }

  /** A template and its record are two files, and Windows can't replace one that is being read. */
  function inTurn<Answer>(write: () => Promise<Answer>): Promise<Answer> {
    writes++;
    return queue(() => Promise.all(reads).then(write)).finally(() => writes--);
  }

  return {
    readDeck: ({ line, count, ...source }) => reading(source, (deck) => deck.page(line, count)),
    searchDeck: ({ text, line, from, ...source }) => reading(source, (deck) => deck.search(text, line, from)),
    // Nobody waits for this, so it makes way for a write, and ends when another value is asked about.
    async alikeInDeck({ value, ...source }) {
      const own = ++offers;
      while (own === offers) {
        const found = await reading(source, (deck) => deck.alike(value, () => writes > 0 || own !== offers));
        if (found) return found;
      }
      return { places: [], isCut: true };
    },
    macrosInDeck: (source) => reading(source, (deck) => deck.macros()),
    changeDeck: ({ path, changes }) => inTurn(async () => void (await writeChanged(path, [], path, changes))),
    newTemplate: ({ study, original, ties }) => inTurn(() => newTemplate(study, original, ties)),
    keepTemplate: ({ study, deck, mayCopy, copyFrom }) => inTurn(() => keepTemplate(study, deck, mayCopy, copyFrom)),
    carryTies: ({ folder, deck }) =>
      inTurn(async () => {
        const [template, original] = [deck.template, deck.original].map((path) => resolve(folder, path, platform)) as [
          string,
          string,
        ];
        const fresh = await DeckReader.of({ path: original, isKept: false });
        if ((await versionAt(original)) === deck.version) return { ties: deck.ties, lost: [] };
        const isRight = (await recordAt(template))?.version === deck.version;
        const old = isRight && (await DeckReader.of({ path: template, isKept: true }).catch(() => undefined));
        return old ? carryTies(old, fresh, deck.ties) : { ties: [], lost: deck.ties };
      }),
  };
}
