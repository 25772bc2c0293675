import { parseExpression } from '../../classad/parse.ts';
import { commandTable } from '../../submit/command-table.ts';
import type { Command, SubmitDocument } from '../../submit/document.ts';
import { parseSize } from '../../submit/units.ts';
import { sameName } from '../../text.ts';
import { listInWords, secondsPer, sizeInWords } from '../../words.ts';
import { realPool, type Finding, type Rule, type Subject } from '../rule.ts';
import { commandsOf, matchesIn, meantName, queuesOf, replacing, written } from './support.ts';

const isRefused = ({ jobs }: Subject, { line }: Command): boolean =>
  jobs.some(({ jobAd }) => jobAd.diagnostics.some((each) => each.line === line && each.severity === 'error'));

const synonyms = [
  ['true', 'yes', 'on', 'y', 'always'],
  ['false', 'no', 'off', 'n', 'never', 'none'],
  ['vanilla', 'standard', 'default', 'windows'],
  ['container', 'singularity', 'apptainer'],
  ['error', 'fail', 'failure', 'failed'],
  ['complete', 'end', 'done', 'completed', 'completion'],
  ['always', 'all'],
  ['on_exit', 'exit'],
  ['parallel', 'mpi'],
];

export const misspeltValue: Rule = {
  id: 'misspelt-value',
  severity: 'error',
  step: 'text',
  description: 'A misspelt keyword: `universe = vanila`',
  fix: '`vanilla`',
  replaces: ['bad-value'],
  *check(subject) {
    for (const at of commandsOf(subject.doc)) {
      const values = commandTable.get(at.key)?.values;
      if (!values || !isRefused(subject, at)) continue;
      const typed = at.value.replace(/^["']|["';,]+$/g, '').toLowerCase();
      const alike = synonyms.filter((words) => words.includes(typed)).flat();
      const meant = meantName(typed, values) ?? values.find((value) => alike.includes(value.toLowerCase()));
      if (!meant || sameName(meant, at.value)) continue;
      yield {
        at,
        range: at.valueRange,
        message: `${at.name} takes ${listInWords(values, 'or')}, not ${at.value}. Did you mean ${meant}?`,
        fixes: [replacing(`Change to ${meant}`, at.valueRange, meant)],
      };
    }
  },
};

export const unquotedAttribute: Rule = {
  id: 'unquoted-attribute',
  severity: 'warning',
  step: 'text',
  description: 'Text without its quotes: `+Project = wing`',
  fix: '`"wing"`',
  replaces: ['bad-expression'],
  *check({ doc, first, matcher }) {
    for (const at of commandsOf(doc)) {
      if (!first || !/^my\.(?!requirements$|rank$)|_reason$/.test(at.key)) continue;
      const text = first.job.source(at.name)?.line === at.line ? (first.job.value(at.name) ?? '') : '';
      if (!text || /["(){}[\]=<>?&|]/.test(text) || at.value.includes('"')) continue;
      if (/^(?:true|false|undefined|error|(?:my|target)\..*)$/i.test(text)) continue;
      const isWord = /^(?:'.*'|[a-z_][\w.-]*)$/i.test(text);
      if (!isWord && (parseExpression(text).ok || /^[\d.,]+\s*\w{0,3}$/.test(text))) continue;
      const start = text.split(/[.-]/)[0]!.toLowerCase();
      const isAttribute =
        first.jobAd.ad.has(start) || matcher?.snapshot.columns.has(start) || laterAttribute.test(start);
      if (isWord && isAttribute) continue;
      const flag = /^(?:(yes|on)|no|off)$/i.exec(text);
      if (flag) {
        const meant = String(Boolean(flag[1]));
        const fixes = [replacing(`Change to ${meant}`, at.valueRange, meant)];
        yield { at, range: at.valueRange, message: `An attribute can't be ${text}. Did you mean ${meant}?`, fixes };
        continue;
      }
      const quoted = `"${at.value.replace(/^'(.*)'$/, '$1')}"`;
      const outcome = isWord ? `takes ${text} for the name of another attribute` : `can't read ${text}`;
      yield {
        at,
        range: at.valueRange,
        message: `Text needs double quotes here. Without them HTCondor ${outcome}.`,
        fixes: [replacing('Add the quotes', at.valueRange, quoted)],
      };
    }
  },
};

/** Attributes that a job gains after it is submitted. */
const laterAttribute =
  /^(?:num[a-z]+|job[a-z]+|remote[a-z]+|last[a-z]+|exit[a-z]+|[a-z]+usage|owner|user|currenttime)$/;

export const requestAttribute: Rule = {
  id: 'request-attribute',
  severity: 'warning',
  step: 'text',
  description: 'An attribute such as `+RequestedBy`, which asks for a resource',
  fix: 'Rename it',
  *check(subject) {
    const { doc, first } = subject;
    const matcher = realPool(subject);
    for (const at of commandsOf(doc)) {
      const resource = /^(?:\+|my\.)request([a-z]\w+)$/i.exec(at.name)?.[1];
      if (!resource || /^(?:cpus|gpus|memory|disk)$/i.test(resource)) continue;
      if (matcher?.snapshot.columns.has(resource.toLowerCase())) continue;
      const clause = `target.${resource.toLowerCase()}`;
      if (!first?.jobAd.ad.text('Requirements')?.toLowerCase().includes(clause)) continue;
      const standard = meantName(resource, ['memory', 'disk', 'cpus', 'gpus']);
      const name = standard ? `request_${standard}` : `+Job${at.name.replace(/^(?:\+|my\.)/i, '')}`;
      yield {
        at,
        range: at.nameRange,
        // Without the pool, a name such as RequestLicenses may well be a resource of the site's.
        severity: standard || matcher || /^(?:ed|er|or|id$)/i.test(resource) ? 'warning' : 'info',
        message: `An attribute whose name starts with Request asks for a resource, so the job runs only on machines that have "${resource}".`,
        fixes: [replacing(`Rename to ${name}`, at.nameRange, name)],
      };
    }
  },
};

const usualGigabytes = /^(?:[2-8]|12|16|\d*\.\d+)$/;
const [MB, GB, TB] = [2 ** 20, 2 ** 30, 2 ** 40];

function sizeFinding(at: Command, message: string, ...sizes: string[]): Finding {
  const fixes = sizes.map((size) => replacing(`Change to ${size}`, at.valueRange, size));
  return { at, range: at.valueRange, message, fixes };
}

export const sizeSpelling: Rule = {
  id: 'size-spelling',
  severity: 'warning',
  step: 'machines',
  description: 'A size that HTCondor does not read: `2GiB`, `1,5G`',
  fix: '`2GB`, `1.5GB`',
  replaces: ['bad-expression', 'decimal-comma', 'bad-value'],
  *check({ doc }) {
    for (const at of commandsOf(doc, 'request_memory', 'request_disk', 'gpus_minimum_memory')) {
      if (/^[1-9]\d?\.000\s*mb?$/i.test(at.value)) {
        const meant = `${parseInt(at.value)}000MB`;
        yield sizeFinding(
          at,
          `A point starts the decimals, so this is ${parseInt(at.value)} MB. Did you mean ${meant}?`,
          meant,
        );
      }
      if (parseSize(at.value, 'MB') !== undefined) continue;
      const size =
        /^["']?(\d[\d., ]*?)\s*(?:([kmgt])(?:i?[bo]?|igs?|egs?| b|(?:ilo|ega|iga|era)\s?bytes?)(?: (?:of )?(?:ram|memory|disk))?)?["']?;?$/i;
      const [, number, unit] = size.exec(at.value) ?? [];
      // A space after the comma, as in "2048, 4096", makes a list of sizes to try.
      if (!number || /, /.test(number) || /^\d{3,},\d{4,}/.test(number)) continue;
      const isGrouped = /^[1-9]\d{0,2}(?:[, ]\d{3})+$/.test(number);
      const amount = isGrouped ? number.replace(/[, ]/g, '') : number.replace(',', '.');
      if (Number.isNaN(Number(amount))) continue;
      const meant = amount + (unit ? `${unit.toUpperCase()}B` : Number(amount) < 64 ? 'GB' : 'MB');
      const cause = number.includes(',')
        ? 'A size cannot hold a comma: HTCondor 23 refuses it, and 25 reads only what comes before it.'
        : `HTCondor does not read ${at.value} as a size. Its units are KB, MB, GB and TB, without quotes.`;
      yield sizeFinding(at, `${cause} Did you mean ${meant}?`, meant);
    }
  },
};

export const sizeUnit: Rule = {
  id: 'size-unit',
  severity: 'warning',
  step: 'machines',
  description: 'A size that lacks its unit: `request_disk = 2048`, `request_memory = 8`',
  fix: '`2048MB`, `8GB`',
  *check({ doc, first }) {
    for (const at of commandsOf(doc, 'request_memory', 'request_disk')) {
      const isDisk = at.key === 'request_disk';
      const text = first?.job.source(at.key)?.line === at.line ? (first.job.value(at.key) ?? '') : at.value;
      const bytes = parseSize(text, isDisk ? 'KB' : 'MB');
      if (!bytes || bytes < 0) continue;
      const amount = parseFloat(text);
      const asked = `asks for ${sizeInWords(bytes)} of ${isDisk ? 'disk' : 'memory'}`;
      const bare = `A number without a unit counts in ${isDisk ? 'KB' : 'MB'}, so this ${asked}.`;
      if (!/[a-z]/i.test(text)) {
        if (isDisk ? bytes < 100 * MB : bytes <= 64 * MB) {
          const units = isDisk ? (amount <= 64 ? ['GB', 'MB'] : ['MB', 'KB']) : ['GB', 'MB'];
          const meant = sizeInWords(parseSize(text + units[0]!, 'MB')!);
          const finding = sizeFinding(at, `${bare} Did you mean ${meant}?`, ...units.map((unit) => at.value + unit));
          // A small job may mean what it says, unless the number is a usual count of a larger unit.
          const isUsual = isDisk ? amount <= 64 || (amount >= 500 && amount <= 65536) : usualGigabytes.test(text);
          yield isUsual ? finding : { ...finding, severity: 'info' };
        } else if (bytes >= (isDisk ? TB : 0.95 * TB)) {
          const meant = isDisk || amount >= GB / 4 ? `${Math.ceil(amount / MB)}MB` : `${Math.ceil(amount / 1024)}MB`;
          yield sizeFinding(at, `${bare} Did you mean ${meant}?`, meant);
        }
      } else if (!isDisk && (bytes >= 0.95 * TB ? /g/i.test(text) && amount >= 2000 : bytes < MB)) {
        const meant = `${amount}${bytes < MB && amount <= 64 ? 'GB' : 'MB'}`;
        yield sizeFinding(at, `This ${asked}. Did you mean ${meant}?`, meant);
      }
    }
  },
};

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
