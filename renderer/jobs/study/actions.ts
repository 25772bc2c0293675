import { separatorFor } from '../../../core/study/history/csv.ts';
import { setValueRule } from '../../../core/study/values/rules.ts';
import { basename } from '../../../core/submit/paths.ts';
import { plural } from '../../../core/words.ts';
import type { TableExport } from '../../../core/api/table.ts';
import { editStudy } from '../../documents/edit-study.svelte.ts';
import { perch } from '../../state/bridge.ts';
import { computer } from '../../state/computer.ts';
import { notices } from '../../state/notices.svelte.ts';
import { questions } from '../../state/question.svelte.ts';
import { runCases } from './run.ts';
import type { StudyTable } from './table.svelte.ts';

export async function removeValue({ file }: StudyTable, name: string): Promise<void> {
  const answer = await questions.ask({
    title: `Remove ${name}?`,
    text: 'Its column goes. The results stay, so you can pick it again.',
    answers: ['Remove'],
  });
  if (answer) await editStudy(file, (doc) => setValueRule(doc, name, undefined));
}

export async function runChosen({ file, viewed, chosen }: StudyTable): Promise<void> {
  const keys = await perch.chosenCases({ ...viewed, ids: chosen?.ids ?? [] });
  if (keys.length) await runCases(file, keys);
}

export async function copyRows({ viewed, chosen }: StudyTable): Promise<void> {
  if (!chosen?.count) return;
  await perch.copyText(await perch.tableText({ ...viewed, ids: chosen.ids, separator: separatorFor() }));
  notices.show(`Copied ${plural(chosen.count, 'row')}, with the headings.`);
}

function tell({ path, rows, cases }: TableExport): void {
  const part =
    rows < cases
      ? `only the ${rows.toLocaleString('en')} of ${plural(cases, 'case')} that the filter shows`
      : plural(cases, 'case');
  notices.show(`${basename(path, computer.platform)} has ${part}.`, rows < cases ? 'info' : 'good');
}

/** Excel's own window shows that it worked, so only a filter is worth a word. */
export async function openInExcel({ viewed }: StudyTable): Promise<void> {
  const written = await perch.openTable(viewed);
  if (written.rows < written.cases) tell(written);
}

export async function saveTable({ file, viewed, shown, summary }: StudyTable, usual: 'xlsx' | 'csv'): Promise<void> {
  const name = `${file.replace(/\.[^.\\/]*$/, '')} results${shown?.rows === summary?.cases ? '' : ', filtered'}`;
  const filters = [{ name: usual === 'csv' ? 'CSV' : 'Excel workbook', extensions: [usual] }];
  const path = await perch.chooseSavePath({ title: 'Save the table', start: `${name}.${usual}`, filters });
  if (!path) return;
  const format = /\.csv$/i.test(path) ? 'csv' : /\.xlsx$/i.test(path) ? 'xlsx' : usual;
  tell(await perch.exportTable({ ...viewed, path, format, separator: separatorFor() }));
}
