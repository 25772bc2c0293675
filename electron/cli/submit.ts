import { randomUUID } from 'node:crypto';
import { PerchError } from '../../core/errors.ts';
import { defaultConnectionOf } from '../../core/presets/presets.ts';
import { dueCount, dueInWords, type Due } from '../../core/study/provenance/due.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { expandSubmit } from '../../core/submit/jobs/expand.ts';
import { withFacts, type World } from '../../core/submit/world.ts';
import { plural } from '../../core/words.ts';
import { readSiteFile, siteFilePath } from '../engine/presets/read.ts';
import { findFacts } from '../engine/workspace/facts.ts';
import type { TextReader } from '../engine/workspace/text-file.ts';
import { worldFor } from '../engine/workspace/world.ts';
import { chosenConnection } from './connection-options.ts';
import { outcomeOf, sendingOptions, withSending } from './outcome.ts';
import { readCall, wrongCall, type Result } from './subcommand.ts';
import { confirm, isInteractive, tell } from './terminal.ts';
import { adoptRuns, connectionFor } from './with-engine.ts';

/** Whether the file runs commands, which the user has then agreed to. Without that agreement it throws. */
async function agreesToCommands(text: string, world: World, read: TextReader): Promise<boolean> {
  const doc = parseDocument(text);
  const { runsCommands } = await withFacts(
    world,
    (known) => expandSubmit(doc, known),
    (needs) => findFacts(needs, { read }),
  );
  if (!runsCommands.length) return false;
  const list = runsCommands.map(({ line, command }) => `  line ${line}: ${command}`).join('\n');
  const news = `${world.fileName} runs commands on this computer`;
  if (isInteractive && (await confirm(`${news}:\n${list}\nRun them?`))) return true;
  throw new PerchError('runs-commands', `${news}. Nothing was sent. If you trust them, add --allow-commands.`, list);
}

async function siteConnection(): Promise<string> {
  const { presets, problems } = await readSiteFile(siteFilePath(process.platform, process.env));
  const usual = defaultConnectionOf(presets);
  if (usual) return usual.name;
  const fault = problems.length ? ' The site file gives no connection; "perch site" says why.' : '';
  throw wrongCall(`Say where to submit: --connection NAME, --local or --ssh USER@HOST.${fault}`);
}

function tallyOf(due: Due): object {
  const { cases: total, failed, held, outOfDate, underWay } = due;
  return { total, new: due.new, failed, held, outOfDate, underWay, upToDate: total - dueCount(due) - underWay };
}

function nothingToRun(due: Due, wait: boolean | undefined): Result {
  const json = {
    submission: null,
    cluster: null,
    jobs: 0,
    ...(wait && { succeeded: 0, failed: 0 }),
    cases: tallyOf(due),
  };
  return { json, text: `Nothing to run. ${dueInWords(due)}.` };
}

export async function run(args: string[]): Promise<Result> {
  const { values, positionals } = readCall(args, ['FILE'], {
    ...sendingOptions,
    force: { type: 'boolean' },
    changed: { type: 'boolean' },
    'allow-commands': { type: 'boolean' },
  });
  const chosen = chosenConnection(values) ?? (await siteConnection());
  return withSending(values, async (engine) => {
    const read = engine.calls.readTextFile;
    const { path: file, text } = await read(positionals[0]!);
    await adoptRuns(engine, file);
    const connection = connectionFor(engine, chosen);
    const { submitter } = await engine.sessions.open(connection);
    const allowCommands = values['allow-commands'] ?? (await agreesToCommands(text, worldFor(file, submitter), read));
    const { force, 'continue-from-results': continueFromResults } = values;
    const request = { token: randomUUID(), file, text, force, allowCommands, continueFromResults };
    if (!values.changed) return outcomeOf(engine, await engine.submissions.submitTo(connection, request), values.wait);

    const { due, submission } = await engine.submissions.runCasesOn(connection, request);
    if (!submission) return nothingToRun(due!, values.wait);
    const count = `${dueCount(due!).toLocaleString('en')} of ${plural(due!.cases, 'case')}`;
    tell([`Running ${count}: ${dueInWords(due!)}.`, ...due!.reasons.map((reason) => `  ${reason}`)].join('\n'));
    const outcome = await outcomeOf(engine, submission, values.wait);
    return { ...outcome, json: { ...(outcome.json as object), cases: tallyOf(due!) } };
  });
}
