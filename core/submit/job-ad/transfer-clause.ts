import { listInWords } from '../../words.ts';
import { parseRemaps } from '../job-files.ts';
import { isUrl } from '../paths.ts';
import type { AdBuilder } from './ad-builder.ts';
import type { Appended, Mentions } from './clauses.ts';
import { splitList } from './values.ts';

const sharesFiles = '(TARGET.FileSystemDomain == MY.FileSystemDomain)';
const encryptionLists = ['EncryptInputFiles', 'EncryptOutputFiles', 'DontEncryptInputFiles', 'DontEncryptOutputFiles'];

/** The URL schemes that the machine must fetch or store by itself, since the job brings no plug-in for them. */
function schemesNeeded(builder: AdBuilder): string[] {
  const text = (attribute: string): string => builder.stringOf(attribute) ?? '';
  const brought = splitList(text('TransferPlugins').toLowerCase(), /;/).flatMap((plugin) =>
    plugin.includes('=') ? splitList(plugin.split('=')[0]!) : [],
  );
  const places = [
    ...splitList(text('TransferInput'), /,/),
    text('OutputDestination'),
    ...parseRemaps(text('TransferOutputRemaps')).map(({ to }) => to),
  ];
  // In `token+https`, the part before the + picks a credential.
  const schemes = places.filter(isUrl).map((url) => url.split(':')[0]!.split(/[+.-]/).at(-1)!);
  const spellings = new Map(schemes.toReversed().map((scheme) => [scheme.toLowerCase(), scheme]));
  const needed = [...spellings.keys()].filter((scheme) => !brought.includes(scheme));
  return needed.sort().map((scheme) => spellings.get(scheme)!);
}

function checkStorageKeys(builder: AdBuilder, schemes: string[]): void {
  const scheme = schemes.find((one) => /^(s3|gs)$/i.test(one))?.toLowerCase();
  const hasKeys = builder.ad.has('EC2AccessKeyId') && builder.ad.has('EC2SecretAccessKey');
  if (!scheme || hasKeys || !builder.isOn('SIGN_S3_URLS')) return;
  builder.refuse(
    'missing-command',
    [`${scheme}_access_key_id_file`, 'transfer_input_files', 'transfer_output_remaps', 'output_destination'],
    `${scheme}:// addresses need keys. Add ${scheme}_access_key_id_file and ${scheme}_secret_access_key_file.`,
  );
}

export function* transferClauses(builder: AdBuilder, mentions: Mentions): Generator<Appended> {
  if (['local', 'scheduler', 'grid'].includes(builder.universe)) return;
  const mode = builder.stringOf('ShouldTransferFiles')?.toUpperCase() ?? 'IF_NEEDED';
  if (mode === 'NO') {
    const reason = "No files are sent, so the machine must share the access point's drives.";
    if (!mentions('FileSystemDomain')) yield [sharesFiles, reason];
    return;
  }
  if (mentions('HasFileTransfer', 'HasJobTransferPlugins')) return;

  const needs = [builder.stringOf('TransferPlugins') ? 'TARGET.HasJobTransferPlugins' : 'TARGET.HasFileTransfer'];
  if (encryptionLists.some((name) => builder.ad.has(name)) && !mentions('HasPerFileEncryption')) {
    needs.push('TARGET.HasPerFileEncryption');
  }
  if (
    builder.ad.has('TransferCheckpoint') ||
    builder.valueOf('PreserveRelativePaths') === true ||
    builder.stringOf('WhenToTransferOutput')?.toUpperCase() === 'ON_SUCCESS'
  ) {
    needs.push('versioncmp(split(TARGET.CondorVersion)[1],"8.9.7") >= 0');
  }
  const schemes = schemesNeeded(builder);
  builder.set('WantTransferPluginMethods', schemes.join(',') || undefined);
  if (!mentions('HasFileTransferPluginMethods')) {
    needs.push(...schemes.map((scheme) => `stringListIMember("${scheme}",TARGET.HasFileTransferPluginMethods)`));
    checkStorageKeys(builder, schemes);
  }

  const transfers = `(${needs.join(' && ')})`;
  const ability = `be able to receive the job's files${schemes.length ? `, and to use ${listInWords(schemes)} addresses` : ''}`;
  if (mode === 'IF_NEEDED' && !mentions('FileSystemDomain')) {
    yield [`(${sharesFiles} || ${transfers})`, `The machine must share the access point's drives or ${ability}.`];
  } else yield [transfers, `The machine must ${ability}.`];
}
