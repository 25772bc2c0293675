import type { SubmitDocument } from '../submit/document.ts';
import { listInWords, plural } from '../words.ts';
import { avoidInWords } from './avoid.ts';
import { insistInWords } from './insist.ts';
import { archName, systemName } from './os-names.ts';
import { anySystem, type SystemChoice } from './os.ts';
import { operatorWords } from './requirements-conditions.ts';
import { readRequirements, type Pin, type Requirements, type Row } from './requirements.ts';
import { readRequest, type Resource } from './resources.ts';

const NAMES_LISTED = 5;

export function systemsInWords(choices: readonly SystemChoice[]): string {
  const one = ({ system, archs }: SystemChoice): string =>
    `${archs.length ? `${archName(archs)} ` : ''}${system === anySystem ? 'machines of any system' : systemName(system)}`;
  return listInWords(choices.map(one), 'or');
}

function machinesInWords(pins: Pin[]): string {
  const names = pins.slice(0, NAMES_LISTED).map(({ name }) => name);
  return listInWords(
    pins.length > names.length ? [...names, plural(pins.length - names.length, 'other')] : names,
    'or',
  );
}

function systemSentences({ systems, assumes }: Requirements): string[] {
  const isNamed = systems.some(({ system }) => system !== anySystem);
  const assumed = listInWords(
    [assumes.system && 'operating system', assumes.arch && 'kind of processor'].filter((word) => word !== false),
  );
  return [
    isNamed || (systems.length && !assumes.system) ? `It runs on ${systemsInWords(systems)}.` : '',
    assumed && `It needs the same ${assumed} as the computer that submits it.`,
  ];
}

function rowSentence({ condition, text }: Row): string {
  if (!condition) return `The machine must satisfy: ${text}`;
  const { attribute, operator, value } = condition;
  const shown = typeof value === 'string' ? `"${value}"` : typeof value === 'object' ? value.macro : String(value);
  return `It needs a machine whose ${attribute} ${operatorWords[operator]} ${shown}.`;
}

function requestSentence(doc: SubmitDocument): string {
  const ask = (resource: Resource, what: string): string => {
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
  const read = readRequirements(doc);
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
  return [...sentences, requestSentence(doc)].filter(Boolean);
}
