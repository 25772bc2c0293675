import { parseExpression } from '../../classad/parse.ts';
import type { Command, SubmitDocument } from '../../submit/document.ts';
import { secondsPer } from '../../time-units.ts';
import type { Finding, Rule } from '../rule.ts';
import { commandsOf, matchesIn, queuesOf, replacing, written } from './support.ts';

const counts = /^(?:request_[cg]pus|max_retries|max_idle|max_materialize|machine_count|priority)$/;
const durations = /_duration$|^(?:job_max_vacate_time|next_job_start_delay|keep_claim_idle|my\.max(?:run|wall)time)$/;
const numberWords = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];

function seconds(text: string): number | undefined {
  const clock = /^(?:(\d+)-)?(\d+):(\d\d):(\d\d)$/.exec(text);
  if (clock)
    return [...'dhms'].reduce((sum, unit, index) => sum + Number(clock[index + 1] ?? 0) * secondsPer[unit]!, 0);
  const [, amount, unit] =
    /^(\d+(?:[.,]\d+)?)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)$/i.exec(text) ?? [];
  return unit ? Math.round(Number(amount!.replace(',', '.')) * secondsPer[unit[0]!.toLowerCase()]!) : undefined;
}

/** Why the value is not the number that was meant, and that number. */
function respelt({ key, name, value }: Command): [cause: string, meant: string] | undefined {
  const duration = durations.test(key) ? seconds(value) : undefined;
  if (duration !== undefined) return [`${name} is a number of seconds, without a unit.`, String(duration)];
  if (counts.test(key)) {
    const word = numberWords.indexOf(value.toLowerCase());
    const count =
      word < 0 ? /^"?(\d+)(?:"|\s*(?:cores?|[cg]pus?|threads?|times|retries|jobs))$/i.exec(value)?.[1] : word;
    if (count !== undefined) return [`${name} takes a plain number.`, String(count)];
  }
  if (!/^(?:rank|requirements|my\..*|(?:periodic|on_exit)_[a-z]+)$/.test(key) || /["$]/.test(value)) return undefined;
  if (parseExpression(value).ok) return undefined;
  const plain = value.replace(/(?<![\w.])\d+(?:,\d+)+/g, (number) =>
    /^[1-9]\d{0,2}(?:,\d{3})+$/.test(number) ? number.replaceAll(',', '') : number.replace(',', '.'),
  );
  return parseExpression(plain).ok ? ['A number cannot hold a comma.', plain] : undefined;
}

function* queueNumbers(doc: SubmitDocument): Generator<Finding> {
  for (const at of queuesOf(doc)) {
    const count = /\D/.test(at.text) && /^[=:]?\s*(\d+|\d{1,3}(?:[, ]\d{3})+)(?: jobs| times|;)?$/i.exec(at.text);
    if (count) {
      const meant = `queue ${count[1]!.replace(/\D/g, '')}`;
      const message = `Only a plain number follows "queue". Did you mean "${meant}"?`;
      yield { at, message, fixes: [replacing(`Change to ${meant}`, at.range, meant)] };
    }
    const list = /\bin\s*\(?\s*((?:-?\d+(?:,\d+)?[;\s]+)+-?\d+(?:,\d+)?)\s*\)?$/i.exec(written(doc, at.range))?.[1];
    if (at.source.kind !== 'list' || at.variables.length > 1 || !list || !/^-?\d,\d|\s-?0,\d/.test(list)) continue;
    // Lines of whole numbers, such as 1,2 over 3,4, are a list laid out in rows.
    if (list.includes('\n') && !/(?<!\d)0,/.test(list)) continue;
    const edits = [...matchesIn(doc, at.range, /(?<=\d)[,;]/g)].map(([[sign], range]) => ({
      ...range,
      insert: sign === ',' ? '.' : ' ',
    }));
    yield {
      at,
      message: `A comma separates values here, so ${/\d+,\d+/.exec(list)![0]} makes two jobs. Write decimals with a point.`,
      fixes: [{ label: 'Use decimal points', edits }],
    };
  }
}

export const numberSpelling: Rule = {
  id: 'number-spelling',
  severity: 'warning',
  step: 'text',
  description: 'A number that HTCondor misreads: `2h` for seconds, `queue 1,000`, `in (0,5 1,5)`',
  fix: '`7200`, `1000`, `0.5 1.5`',
  replaces: ['bad-expression', 'bad-value', 'queue', 'unquoted-attribute'],
  *check({ doc }) {
    for (const at of commandsOf(doc)) {
      const [cause, meant] = respelt(at) ?? [];
      if (!meant) continue;
      const fixes = [replacing(`Change to ${meant}`, at.valueRange, meant)];
      yield { at, range: at.valueRange, message: `${cause} Did you mean ${meant}?`, fixes };
    }
    yield* queueNumbers(doc);
  },
};
