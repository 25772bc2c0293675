// The parts of an .xlsx file. SheetJS, which reads them here, writes no frozen heading or colour, and can't stream.
import type { Cell } from './columns.ts';

export interface Sheet {
  name: string;
  /** The first holds the headings. */
  rows: Iterable<{ cells: Cell[]; isMarked?: boolean }>;
  /** In letters. */
  widths: number[];
  /** For a table: how many rows it has under its headings. */
  length?: number;
}

const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MOST_LETTERS_IN_CELL = 32_767;

/** Places in `cellXfs`. Text has Excel's Text format, so that it stays text when the cell is edited. */
const looks = { number: 0, text: 1, heading: 2, markedNumber: 3, markedText: 4 };

const font = (look: string): string => `<font>${look}<name val="Calibri"/></font>`;
const format = ([numbers, own]: number[]): string =>
  `<xf numFmtId="${numbers}" fontId="${own}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
// prettier-ignore
const STYLES = `${XML}<styleSheet ${MAIN}>
<fonts count="3">${['<sz val="11"/>', '<b/><sz val="11"/>', '<i/><sz val="11"/><color rgb="FFB92318"/>'].map(font).join('')}</fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="5">${[[0, 0], [49, 0], [49, 1], [0, 2], [49, 2]].map(format).join('')}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

/** What XML can't hold is written as `_x001B_`, and so is the underscore of a text that looks like that. */
const escaped = (text: string): string =>
  text
    .slice(0, MOST_LETTERS_IN_CELL)
    .replace(/(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]|_(?=x[\da-fA-F]{4}_)/gu, (letter) => {
      return `_x${letter.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
    })
    .replace(/[&<>]/g, (letter) => `&#${letter.charCodeAt(0)};`);

const lettersOf = (column: number): string =>
  (column < 26 ? '' : lettersOf(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

function* sheetText({ rows, widths, length }: Sheet): Generator<string> {
  const letters = widths.map((_, column) => lettersOf(column));
  const pane = '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>';
  const columns = widths.map((width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`);
  let text = `${XML}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">${length === undefined ? '' : pane}`;
  text += `</sheetView></sheetViews><cols>${columns.join('')}</cols><sheetData>`;
  let line = 0;
  for (const { cells, isMarked } of rows) {
    text += `<row r="${++line}">`;
    for (const [column, cell] of cells.entries()) {
      const start = `<c r="${letters[column]}${line}"`;
      if (typeof cell === 'number')
        text += `${start} s="${isMarked ? looks.markedNumber : looks.number}"><v>${cell}</v></c>`;
      else if (cell) {
        const look = line === 1 ? looks.heading : isMarked ? looks.markedText : looks.text;
        text += `${start} s="${look}" t="inlineStr"><is><t xml:space="preserve">${escaped(cell)}</t></is></c>`;
      }
    }
    text += '</row>';
    if (line % 500) continue;
    yield text;
    text = '';
  }
  const filter = length === undefined ? '' : `<autoFilter ref="A1:${letters.at(-1)}${length + 1}"/>`;
  yield `${text}</sheetData>${filter}</worksheet>`;
}

const relations = (targets: [type: string, path: string][]): string =>
  `${XML}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
    .map(([type, path], place) => `<Relationship Id="rId${place + 1}" Type="${RELATIONS}/${type}" Target="${path}"/>`)
    .join('')}</Relationships>`;

/** By their names in the zip file. */
export function workbookParts(sheets: Sheet[]): [name: string, text: Iterable<string>][] {
  const pages = sheets.map((_, place): [string, string] => ['worksheet', `worksheets/sheet${place + 1}.xml`]);
  const linked: [string, string][] = [...pages, ['styles', 'styles.xml']];
  const types = [['sheet.main', 'workbook.xml'], ...linked].map(
    ([type, path]) =>
      `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  const names = sheets.map(({ name }, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`);
  // Without this name, Excel fails when it sorts by the filter row.
  const filters = sheets.map(({ name, widths, length }, at) =>
    length === undefined
      ? ''
      : `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">'${name}'!$A$1:$${lettersOf(widths.length - 1)}$${length + 1}</definedName>`,
  );
  const contents = `${XML}<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>${types.join('')}</Types>`;
  const workbook = `${XML}<workbook ${MAIN} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews>
<sheets>${names.join('')}</sheets><definedNames>${filters.join('')}</definedNames></workbook>`;
  return [
    ['[Content_Types].xml', [contents]],
    ['_rels/.rels', [relations([['officeDocument', 'xl/workbook.xml']])]],
    ['xl/workbook.xml', [workbook]],
    ['xl/_rels/workbook.xml.rels', [relations(linked)]],
    ['xl/styles.xml', [STYLES]],
    ...sheets.map((sheet, place): [string, Iterable<string>] => [`xl/${pages[place]![1]}`, sheetText(sheet)]),
  ];
}
