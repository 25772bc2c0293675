import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRequest, setRequest } from '../../../core/forms/machines/resources.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { commandValue } from '../../../core/submit/edit.ts';
import { edited, jobOf, jobText } from '../../support/matching.ts';

const typing = (resource, typed, unit) => edited(jobText(), (doc) => setRequest(doc, resource, typed, unit));

test('an amount reads back and is what the job asks for, with either decimal mark', () => {
  const parts = [
    fc.integer({ min: 2, max: 9999 }),
    fc.constantFrom('', '5', '25'),
    fc.constantFrom('.', ','),
    fc.constantFrom('MB', 'GB'),
  ];
  const property = fc.property(...parts, (whole, fraction, mark, unit) => {
    const text = typing('request_memory', `${whole}${mark}${fraction}`, unit);
    const amount = Number(`${whole}.${fraction}`);
    expect(readRequest(parseDocument(text), 'request_memory')).toEqual({
      text: String(amount),
      unit,
      isExpression: false,
    });
    expect(jobOf(text).requestMemoryMb).toBe(Math.ceil(amount * (unit === 'GB' ? 1024 : 1)));
  });
  fc.assert(property, { seed: 3 });
});

test.each([
  ['request_memory', '512mb', '512 MB'],
  ['request_disk', '2 GiB', '2 GB'],
  ['request_disk', ',5', '0.5 GB'],
  ['request_memory', '$(memory)', '$(memory)'],
  ['request_memory', '$(memory) GB', '$(memory) GB'],
  ['request_memory', '2048 * RequestCpus', '2048 * RequestCpus'],
  ['request_cpus', '08', '8'],
  ['request_gpus', ' ', undefined],
])('%s typed as "%s"', (resource, typed, written) => {
  expect(commandValue(parseDocument(typing(resource, typed, 'GB')), resource)).toBe(written);
});

test.each([
  ['request_memory', '1,024', /1024 or 1\.024/],
  ['request_memory', 'lots', /amount/],
  ['request_memory', '-1', /amount/],
  ['request_memory', 'g', /amount/],
  ['request_memory', '2*8', /amount/],
  ['request_memory', '1/2', /amount/],
  ['request_memory', '2 * (', /whole expression/],
  ['request_memory', '$(mem', /whole expression/],
  ['request_cpus', '1,5', /whole number/],
])('%s typed as "%s" is refused', (resource, typed, message) => {
  expect(() => typing(resource, typed, 'MB')).toThrow(message);
});

test('a bare number has the unit that HTCondor gives it', () => {
  const doc = parseDocument(jobText('RequestMemory = 100\nrequest_disk=100\nrequest_cpus = $(n)'));
  expect(readRequest(doc, 'request_memory').unit).toBe('MB');
  expect(readRequest(doc, 'request_disk').unit).toBe('KB');
  expect(readRequest(doc, 'request_cpus')).toMatchObject({ text: '$(n)', isExpression: true });
});
