import { operatorWords } from '../../classad/comparison.ts';
import { anySystem, archName, systemsInWords } from '../../pool/systems.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue } from '../../submit/edit.ts';
import { isAsWritten } from '../../submit/overrides.ts';
import { quoted } from '../../submit/refusal.ts';
import { listInWords, plural, someInWords } from '../../words.ts';
import { avoidInWords, insistInWords } from './insist.ts';
import { readRequirements, type Pin, type Requirements, type Row } from './requirements.ts';
import { readRequest, type Resource } from './resources.ts';

const machinesInWords = (pins: Pin[]): string =>
  someInWords(
    pins.map(({ name }) => name),
    { most: 5, joiner: 'or' },
  );

/** What the further conditions add to the OS list. Undefined where the list tells all. */
export function furtherSystemsInWords({ rows }: Requirements): string | undefined {
  const row =
    rows.find(({ limitsSystems }) => limitsSystems === 'yes') ??
    rows.find(({ limitsSystems }) => limitsSystems !== 'no');
  if (!row) return undefined;
  const subject = `The condition ${quoted(row.text)}, below,`;
  if (row.systems) return `${subject} allows only ${systemsInWords(row.systems, 'machines')}, whatever is ticked.`;
  return `${subject} ${row.limitsSystems === 'yes' ? 'limits' : 'may limit'} the systems, whatever is ticked.`;
}

function systemSentences({ systems, assumes, rows }: Requirements): string[] {
  const isNamed = systems.some(({ system }) => system !== anySystem);
  const isAllSaid = rows.every(({ limitsSystems }) => limitsSystems === 'no');
  const archs = isNamed ? [] : (systems[0]?.archs ?? []);
  const assumed = listInWords(
    [assumes.system && 'operating system', assumes.arch && 'kind of processor'].filter((word) => word !== false),
  );
  return [
    isNamed || (systems.length && !assumes.system && isAllSaid)
      ? `It runs ${isAllSaid ? '' : 'only '}on ${systemsInWords(systems)}.`
      : archs.length
        ? `It needs a machine that is ${archName(archs)}.`
        : '',
    assumed && `It needs the same ${assumed} as the computer that submits it.`,
  ];
}

function rowSentence({ condition, text, meaning, systems }: Row): string {
  if (meaning && systems) return `By ${text}, it runs only on ${systemsInWords(systems, 'machines')}.`;
  if (!condition) return `The machine must satisfy: ${meaning ?? text}`;
  const { attribute, operator, value } = condition;
  const shown = typeof value === 'string' ? `"${value}"` : typeof value === 'object' ? value.macro : String(value);
  return `It needs a machine whose ${attribute} ${operatorWords[operator]} ${shown}.`;
}

function requestSentence(doc: SubmitDocument): string {
  const ask = (resource: Resource, what: string): string => {
    if (!isAsWritten(doc, resource)) return '';
    const { text, unit, isExpression } = readRequest(doc, resource);
    if (isExpression) return `${what === 'core' || what === 'GPU' ? `${what}s` : what} as given by ${text}`;
    if (!Number(text)) return '';
    return unit ? `${text} ${unit} of ${what}` : plural(Number(text), what);
  };
  const asked = [
    ask('request_memory', 'memory'),
    ask('request_cpus', 'core'),
    ask('request_disk', 'disk'),
    ask('request_gpus', 'GPU'),
  ].filter(Boolean);
  return asked.length ? `Each job asks for ${listInWords(asked)}.` : '';
}

export function describeMachines(doc: SubmitDocument): string[] {
  const forced = commandValue(doc, '+Requirements');
  const read = forced ? { text: forced, problem: '' } : readRequirements(doc);
  const sentences =
    'problem' in read
      ? [`The machine must satisfy: ${read.text}`]
      : [
          ...systemSentences(read),
          read.onlyOn.length ? `It runs only on ${machinesInWords(read.onlyOn)}.` : '',
          read.neverOn.length ? `It never runs on ${machinesInWords(read.neverOn)}.` : '',
          ...read.rows.map(rowSentence),
          read.insist ? insistInWords(read.insist) : '',
          read.avoid ? avoidInWords(read.avoid) : '',
        ];
  const isElsewhere = !forced && !isAsWritten(doc, 'requirements');
  return [
    ...(isElsewhere ? ['A row or an included file may say which machines it needs.'] : []),
    ...sentences,
    requestSentence(doc),
  ].filter(Boolean);
}
