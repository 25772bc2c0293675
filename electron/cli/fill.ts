import { userInfo } from 'node:os';
import { defaultSubmitter } from '../../core/submit/world.ts';
import { plural } from '../../core/words.ts';
import { fillFile } from '../engine/lifecycle/fill-file.ts';
import { worldFor } from '../engine/workspace/world.ts';
import { encodingOption, namedCodePage } from './encoding-option.ts';
import { readCall, type Result } from './subcommand.ts';
import { tell } from './terminal.ts';
import { adoptRuns, withEngine } from './with-engine.ts';

export async function run(args: string[]): Promise<Result> {
  const { values, positionals } = readCall(args, ['FILE'], {
    force: { type: 'boolean' },
    'allow-commands': { type: 'boolean' },
    ...encodingOption,
  });
  return withEngine({ codePage: namedCodePage(values) }, async (engine) => {
    const { path, text } = await engine.calls.readTextFile(positionals[0]!);
    await adoptRuns(engine, path);
    const submitter = defaultSubmitter(process.platform, process.arch, userInfo().username);
    const world = worldFor(path, submitter, { allowCommands: values['allow-commands'] });
    const { database, files: own } = engine.submissions.tracker.parts;
    const { files, folders, setAside } = await fillFile(text, world, { database, read: own.read, force: values.force });
    for (const folder of setAside) tell(`Earlier decks, and what came of them, have moved to ${folder}.`);
    const words = folders
      ? `Filled ${plural(files, 'file')} in ${plural(folders, 'folder')}.`
      : 'There is nothing to fill. Name a template in a line such as "# perch-fill: deck.inp".';
    return { json: { files }, text: words };
  });
}
