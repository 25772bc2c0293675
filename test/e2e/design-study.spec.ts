import { noPool } from '../support/testbed.ts';
import { test } from './support/app.ts';
import { studyCantilever } from './support/cantilever.ts';

test.skip(Boolean(noPool), noPool);

test('a workbook and a CalculiX deck become a table of deflections, by forms and clicks alone', async ({ launch }) => {
  test.slow();
  await studyCantilever(launch);
});
