import { parseDocument } from '../../core/submit/document.ts';
import { setCommands } from '../../core/submit/edit.ts';
import { overrideOf } from '../../core/submit/overrides.ts';
import { applyEdits } from '../../core/text.ts';
import { encode } from '../engine/workspace/encodings.ts';
import { encodingOption, readerFor } from './encoding-option.ts';
import { readCall, wrongCall, type Result } from './subcommand.ts';
import { tell } from './terminal.ts';

function readSetting(setting: string): [name: string, value: string] {
  const [, name, value] = /^\s*(\+?[\w.]+)\s*=(.*)$/s.exec(setting) ?? [];
  if (name === undefined || value === undefined) throw wrongCall(`Write "${setting}" as NAME=VALUE.`);
  if (parseDocument(`${name} = x`).statements[0]?.kind !== 'command') throw wrongCall(`"${name}" is not a command.`);
  return [name, value.trim()];
}

export async function run(args: string[]): Promise<Result> {
  const call = readCall(args, ['FILE', 'NAME=VALUE...'], encodingOption);
  const [path, ...settings] = call.positionals;
  const values = Object.fromEntries(settings.map(readSetting));
  const file = await readerFor(call.values)(path!);
  const text = applyEdits(file.text, setCommands(parseDocument(file.text), values));
  const changed = parseDocument(text);
  for (const name of Object.keys(values)) {
    const override = overrideOf(changed, [name]);
    if (override) tell(`${name}: ${override.message}`);
  }
  return { json: text, text: await encode({ ...file, text }) };
}
