import { noPool } from '../support/testbed.ts';
import { test } from './support/app.ts';
import { noSolver, studyCantilever } from './support/cantilever.ts';

test.skip(Boolean(noPool || noSolver), noPool || noSolver);

test('a workbook and a CalculiX deck become a table of deflections, by forms and clicks alone @packaged', async ({
  launch,
}) => {
  test.slow();
  await studyCantilever(launch);
});
