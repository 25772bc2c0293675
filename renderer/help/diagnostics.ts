import { addressInWords, type Connection } from '../../core/connection.ts';
import { analyst } from '../state/analyst.svelte.ts';
import { perch } from '../state/bridge.ts';
import { connection } from '../state/connection.svelte.ts';
import { siteFile } from '../state/site-file.ts';

function describe(saved: Connection): string {
  const way =
    saved.kind === 'local'
      ? 'this computer'
      : `${saved.systemSsh ? 'the system’s ssh' : 'SSH'} to ${saved.user}@${addressInWords(saved)}`;
  const inUse = saved === connection.current ? ', in use' : '';
  return `Connection: ${saved.name}, ${way}, ${connection.stateOf(saved).status}${inUse}`;
}

export async function diagnostics(): Promise<string> {
  const submitter = connection.snapshot?.submitter;
  const site = siteFile?.exists ? `${siteFile.path}, problems: ${siteFile.problems.length}` : 'none';
  return [
    ...connection.all.map(describe),
    submitter
      ? `Pool: HTCondor ${submitter.version} on ${submitter.opSys}, machines: ${analyst.pool?.machines ?? 0}`
      : 'Pool: none seen yet',
    `Site file: ${site}`,
    await perch.diagnostics(),
  ].join('\n');
}
