import { expect, test } from 'vitest';
import { AdReader, readAds } from '../../../core/classad/read-ads.ts';

const long =
  'Big = 9223372036854775807\nPath = "C:\\new"\nStart = Owner == "a\\b"\n\nBig = 2.0\nGpus = { [ Id = undefined ],1 }\n';
const json = String.raw`[
{ "Big": 9223372036854775807, "Path": "C:\\new", "Start": "\/Expr(Owner == \"a\\\\b\")\/" }
,
{ "Big": 2.0, "Gpus": [ { "Id": null }, 1 ] }
]
`;
const expected = [
  { Big: '9223372036854775807', Path: '"C:\\new"', Start: 'Owner == "a\\b"' },
  { Big: '2.0', Gpus: '{ [ Id = undefined ],1 }' },
];

function readInChunks(text, size) {
  const ads = [{}];
  const reader = new AdReader({ attribute: (name, value) => (ads.at(-1)[name] = value), endAd: () => ads.push({}) });
  for (let start = 0; start < text.length; start += size) reader.push(text.slice(start, start + size));
  reader.end();
  return ads.slice(0, -1);
}

test.each([long, json])('line ends, a BOM and the places of cuts make no difference: format %#', (clean) => {
  for (const text of [clean, clean.trimEnd(), `\uFEFF\r\n${clean.replaceAll('\n', '\r\n')}\r\n`]) {
    for (let size = 1; size <= text.length; size++) expect(readInChunks(text, size)).toEqual(expected);
  }
});

test('an empty pool has no ads', () => {
  expect(['', '\n', '[\n]\n'].flatMap(readAds)).toEqual([]);
});

test.each([
  ['A = 1\nName   OpSys   Arch\n', /Line 2 .*condor_status -long/],
  [json.slice(0, -20), /Ad 2 is cut short/],
  ['[{"A": 1 2}]', /Ad 1 is not valid JSON/],
  [`[{"A": ${'['.repeat(50_000)}`, /nested more than/],
])('other text is refused: case %#', (text, message) => {
  expect(() => readAds(text)).toThrow(message);
});
