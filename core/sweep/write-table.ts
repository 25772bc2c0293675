import { itemFileOf, TABLE_MARK, type RunsOf } from '../builders/runs.ts';
import { parseDocument, type SubmitDocument } from '../submit/document.ts';
import { setCommands, setQueue } from '../submit/edit.ts';
import { literal } from '../submit/literal.ts';
import { applyEdits, type Edit } from '../text.ts';
import { writeItems } from './items.ts';
import { columnsWithTwins, renameMacros, twinOf } from './quoted-columns.ts';
import { delicateColumns, keepCellsWhole } from './whole-cells.ts';

const edited = (doc: SubmitDocument, edits: Edit[]): SubmitDocument => parseDocument(applyEdits(doc.text, edits));

function renameEdits(doc: SubmitDocument, renames: [string, string][]): Edit[] {
  return doc.statements.flatMap((statement) => {
    if (statement.kind !== 'command') return [];
    const { from, to } = statement.valueRange;
    return [{ from, to, insert: renameMacros(doc.text.slice(from, to), renames) }];
  });
}

function withoutTwins(doc: SubmitDocument): SubmitDocument {
  return edited(
    doc,
    renameEdits(
      doc,
      columnsWithTwins(doc).map((name) => [twinOf(name), name]),
    ),
  );
}

/** For leaving a table: what served only its rows goes. */
export function withoutTableHelpers(doc: SubmitDocument): SubmitDocument {
  // An item file can be returned to without being read, so what it relies on stays.
  if (itemFileOf(doc)) return doc;
  const plain = withoutTwins(doc);
  return edited(plain, setCommands(plain, writeItems({ columns: [], rows: [] }).macros));
}

/** The document with the table as its queue statement, and everything that uses its columns kept right. */
export function withTable(doc: SubmitDocument, runs: RunsOf<'table'>): SubmitDocument {
  const { count, table, file, renamed, leftBare = [] } = runs;
  if (!table)
    return edited(doc, setQueue(doc, `${count} ${runs.variables?.join(', ') ?? ''} from ${literal(file ?? '')}`));
  const { variables, lines, macros } = writeItems(table);
  const rows = [...(variables.length === 1 ? [TABLE_MARK] : []), ...lines].map((line) => `  ${line}`);
  const source = file ? literal(file) : ['(', ...rows, ')'].join('\n');

  let next = withoutTwins(doc);
  if (renamed) next = edited(next, renameEdits(next, [renamed]));
  next = edited(next, setQueue(next, `${count} ${variables.join(', ')} from ${source}`));
  next = edited(next, setCommands(next, macros));
  return edited(
    next,
    keepCellsWhole(
      next,
      delicateColumns(table).filter((name) => !leftBare.includes(name)),
    ),
  );
}
