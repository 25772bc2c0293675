import { readDelimited } from '../../core/forms/sweep/delimited.ts';
import { Interview } from '../../core/forms/sweep/interview.ts';
import { placeRows } from '../../core/forms/sweep/place-rows.ts';
import { understand } from '../../core/forms/sweep/understand.ts';

/** What the window makes of a sheet or a text. `open` are the questions that keep it from being used. */
export function fill(source, { answers, header, separator, isPasted, ...where } = {}) {
  const cells = typeof source === 'string' ? readDelimited({ text: source, isPasted }, separator) : source;
  const target = { way: where.at ? 'paste' : 'replace', table: { columns: [], rows: [] }, taken: [], ...where };
  const interview = new Interview(answers);
  const table = placeRows(understand(cells, target, interview, header), target, interview);
  const { questions, notes } = interview;
  return {
    ...table,
    questions,
    open: questions.filter(({ answer }) => !answer).map(({ id }) => id),
    said: [...questions.map(({ text }) => text), ...notes].join('\n'),
  };
}
