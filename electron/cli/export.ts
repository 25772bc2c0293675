import { parse, resolve } from 'node:path';
import { plural, sizeInWords } from '../../core/words.ts';
import { encodingOption, namedCodePage } from './encoding-option.ts';
import { readCall, wrongCall, type Result } from './subcommand.ts';
import { tell } from './terminal.ts';
import { adoptRuns, withEngine } from './with-engine.ts';

export async function run(args: string[]): Promise<Result> {
  const { values, positionals } = readCall(args, ['FILE', 'ZIP'], { results: { type: 'boolean' }, ...encodingOption });
  const [file, path] = positionals.map((each) => resolve(each)) as [string, string];
  if (parse(path).ext.toLowerCase() !== '.zip') throw wrongCall(`The name "${positionals[1]}" must end in .zip.`);
  return withEngine({ codePage: namedCodePage(values) }, async (engine) => {
    await adoptRuns(engine, file);
    const { inputs, results, notes } = await engine.calls.exportStudy({
      file,
      path,
      withResults: values.results ?? false,
    });
    for (const note of notes) tell(note);
    const [files, bytes] = [inputs.files + results.files, inputs.bytes + results.bytes];
    const runs = results.cases ? `, with the results of ${plural(results.cases, 'case')}` : '';
    return {
      json: { path, files, bytes, runs: results.cases, notes },
      text: `Wrote ${path}: ${plural(files, 'file')} of ${sizeInWords(bytes)}${runs}.`,
    };
  });
}
