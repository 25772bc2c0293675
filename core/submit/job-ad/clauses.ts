import { literalOf } from '../../classad/shape.ts';
import { isNumber, toNumber } from '../../classad/value.ts';
import { listInWords } from '../../words.ts';
import { isUrl } from '../paths.ts';
import { shown, type AdBuilder } from './ad-builder.ts';
import { parseRemaps } from './job-files.ts';
import { startsLater } from './policy.ts';
import { imageKindOf } from './universe.ts';
import { containerKindOf, splitList } from './values.ts';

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

/** A condition that condor_submit adds to a job's requirements, and why, for someone who never wrote it. */
export type Appended = [text: string, reason: string];

/** Whether the requirements so far mention any of these machine attributes, which leaves that choice to them. */
export type Mentions = (...names: string[]) => boolean;

const systemNames = ['OpSys', 'OpSysAndVer', 'OpSysLongName', 'OpSysShortName', 'OpSysName', 'OpSysLegacy'];

function* virtualMachineClauses(builder: AdBuilder, mentions: Mentions): Generator<Appended> {
  const reason = 'The machine must be able to start this virtual machine.';
  const isSet = (attribute: string): boolean => builder.valueOf(attribute) === true;
  const conditions: [applies: boolean, text: string][] = [
    [!mentions('HasVM'), '(TARGET.HasVM =?= true)'],
    [!mentions('VM_Type'), '(TARGET.VM_Type == MY.JobVMType)'],
    [!mentions('VM_AvailNum'), '(TARGET.VM_AvailNum > 0)'],
    [
      isSet('JobVMCheckpoint'),
      '((MY.VM_CkptMac =?= undefined) || (TARGET.VM_All_Guest_Macs =?= undefined) || (stringListIMember(MY.VM_CkptMac,TARGET.VM_All_Guest_Macs,",") == false))',
    ],
    [builder.stringOf('JobVMType') !== 'xen', '(TARGET.TotalMemory >= MY.JobVMMemory)'],
    [!mentions('VM_Memory'), '(TARGET.VM_Memory >= MY.JobVMMemory)'],
    [isSet('JobVMHardwareVT') && !mentions('VM_HardwareVT'), 'TARGET.VM_HardwareVT'],
    [isSet('JobVMNetworking') && !mentions('VM_Networking'), 'TARGET.VM_Networking'],
    [builder.ad.has('JobVMNetworkingType'), 'stringListIMember(JobVMNetworkingType,TARGET.VM_Networking_Types,",")'],
  ];
  for (const [applies, text] of conditions) if (applies) yield [text, reason];
}

function* containerClauses(builder: AdBuilder, kind: 'docker' | 'container'): Generator<Appended> {
  if (kind === 'docker') {
    yield ['TARGET.HasDocker', 'The machine must have Docker.'];
    const network = builder.stringOf('DockerNetworkType');
    if (network && !['host', 'none', 'nat'].includes(network)) {
      const reason = `The machine must have the Docker network ${shown(network)}.`;
      yield ['StringListMember(My.DockerNetworkType,TARGET.DockerNetworks)', reason];
    }
    return;
  }
  yield ['TARGET.HasContainer', 'The machine must run containers.'];
  const image = builder.ad.has('DockerImage') ? 'docker:' : builder.stringOf('ContainerImage');
  if (image === undefined) return;
  const needs = {
    DockerImage: ['TARGET.HasDockerURL', 'The machine must be able to fetch a Docker image.'],
    SIF: ['TARGET.HasSIF', 'The machine must run .sif images.'],
    SandboxImage: ['TARGET.HasSandboxImage', 'The machine must run an image that is a folder.'],
  } satisfies Record<string, Appended>;
  yield needs[imageKindOf(image)];
}

export function* platformClauses(builder: AdBuilder, mentions: Mentions): Generator<Appended> {
  const { universe, world } = builder;
  if (universe === 'java') return yield ['TARGET.HasJava', 'The machine must have Java.'];
  const { arch, opSys } = world.submitter;
  if (!mentions('Arch')) {
    yield [`(TARGET.Arch == "${arch}")`, `The job names no processor type, so it needs the access point's: ${arch}.`];
  }
  const containerKind = containerKindOf(builder.job, universe);
  if (universe === 'vm') yield* virtualMachineClauses(builder, mentions);
  else if (containerKind) yield* containerClauses(builder, containerKind);
  else if (!mentions(...systemNames)) {
    const reason = `The job names no operating system, so it needs the access point's: ${opSys}.`;
    yield [`(TARGET.OpSys == "${opSys}")`, reason];
  }
}

/** Whether the job has the request, as an expression or as a number above `least`. */
function asksAbove({ ad }: AdBuilder, attribute: string, least: number): boolean {
  const expr = ad.get(attribute.toLowerCase());
  const value = expr && literalOf(expr);
  const number = typeof value === 'boolean' ? Number(value) : toNumber(value);
  return expr !== undefined && (number === undefined || number > least);
}

/** Any attribute whose name starts with Request asks for a resource of that name. */
function* customResourceClauses(builder: AdBuilder, mentions: Mentions): Generator<Appended> {
  const pattern = builder.isOn('SUBMIT_GENERATE_CUSTOM_RESOURCE_REQUIREMENTS')
    ? /^request(?!(cpus|disk|memory)$)[^_]./i
    : /^requestgpus$/i;
  for (const attribute of [...builder.ad.names()].filter((name) => pattern.test(name)).sort()) {
    const resource = attribute.slice('Request'.length);
    if (mentions(resource)) continue;
    const value = builder.valueOf(attribute);
    const isAmount = value === undefined || (isNumber(value) && value > 0);
    if (typeof value === 'string' && value) {
      yield [
        `regexp(${attribute},TARGET.${resource})`,
        `${attribute} asks for a machine whose ${resource} matches it.`,
      ];
    } else if (isAmount && builder.ad.has(`Require${resource}`)) {
      const text = `(countMatches(MY.Require${resource},TARGET.Available${resource}) >= ${attribute})`;
      yield [text, `The machine must have enough ${resource} of the kind that the job asks for.`];
    } else if (isAmount) {
      yield [`(TARGET.${resource} >= ${attribute})`, `The machine must have the ${resource} that the job asks for.`];
    }
  }
}

export function* resourceClauses(builder: AdBuilder, mentions: Mentions): Generator<Appended> {
  const isVirtual = builder.universe === 'vm';
  const asksDisk = builder.ad.has('RequestDisk');
  if (mentions('Disk') ? asksDisk && !isVirtual : asksAbove(builder, 'RequestDisk', 0)) {
    yield ['(TARGET.Disk >= RequestDisk)', 'The machine must have the disk space that the job asks for.'];
  } else if (!asksDisk && !mentions('Disk')) {
    yield [
      `(TARGET.${isVirtual ? 'TotalDisk' : 'Disk'} >= DiskUsage)`,
      "The machine must have room for the job's files.",
    ];
  }
  if (!isVirtual && asksAbove(builder, 'RequestMemory', 1)) {
    yield ['(TARGET.Memory >= RequestMemory)', 'The machine must have the memory that the job asks for.'];
  }
  if (builder.universe !== 'grid' && !mentions('Cpus') && asksAbove(builder, 'RequestCpus', 1)) {
    yield ['(TARGET.Cpus >= RequestCpus)', 'The machine must have the cores that the job asks for.'];
  }
  yield* customResourceClauses(builder, mentions);
}

function* ownerClauses(builder: AdBuilder, mentions: Mentions): Generator<Appended> {
  if (builder.world.submitter.opSys !== 'WINDOWS' || builder.valueOf('RunAsOwner') !== true) return;
  const store = builder.setting('CREDD_HOST');
  if (store === undefined) {
    const message =
      'This pool has no password store (CREDD_HOST). Remove run_as_owner, or ask its administrator for one.';
    builder.refuse('site-forbids', 'run_as_owner', message);
  }
  const sameStore = store && !mentions('LocalCredd') ? ` && (TARGET.LocalCredd =?= "${store}")` : '';
  yield [
    `(TARGET.HasWindowsRunAsOwner${sameStore})`,
    'The machine must be able to run the job under your own account.',
  ];
}

function* cudaClauses(builder: AdBuilder): Generator<Appended> {
  const version = builder.stringOf('CUDAVersion');
  if (version === undefined) return;
  const [, major, minor] = /^(\d{1,6})(?:\.(\d{1,6}))?$/.exec(version) ?? [];
  if (major === undefined) return builder.refuse('bad-value', 'cuda_version', 'Write the version as 12 or 12.1.');
  const isEncoded = minor === undefined && Number(major) >= 1000;
  builder.set('CUDAVersion', isEncoded ? BigInt(major) : BigInt(major) * 1000n + (BigInt(minor ?? 0) % 100n));
  yield ['CUDAVersion <= TARGET.CUDAMaxSupportedVersion', `The machine's driver must support CUDA ${version}.`];
}

export function* abilityClauses(builder: AdBuilder, mentions: Mentions): Generator<Appended> {
  const { ad, universe } = builder;
  if (ad.has('ToolDaemonCmd') && !mentions('HasTDP')) yield ['TARGET.HasTDP', 'The machine must run tool daemons.'];
  if (builder.valueOf('EncryptExecuteDirectory') === true && !mentions('EncryptExecuteDirectory')) {
    yield ['TARGET.HasEncryptExecuteDirectory', "The machine must be able to encrypt the job's folder."];
  }
  if (universe === 'mpi' && !builder.has('dropsMpiClause') && !mentions('HasMPI')) {
    yield ['TARGET.HasMPI', 'The machine must run MPI jobs.'];
  }
  if (startsLater(builder)) {
    if (universe !== 'local') yield ['TARGET.HasJobDeferral', 'The machine must be able to start a job at a set time.'];
    if (!ad.has('ScheddInterval')) ad.setText('ScheddInterval', builder.setting('SCHEDD_INTERVAL') ?? '300');
    yield [
      '(((time() + ScheddInterval) >= (DeferralTime - DeferralPrepTime)) && (time() < (DeferralTime + DeferralWindow)))',
      'The job waits until shortly before its starting time.',
    ];
  }
  yield* ownerClauses(builder, mentions);
  if (builder.valueOf('WantFTOnCheckpoint') === true && !mentions('HasSelfCheckpointTransfers')) {
    yield ['TARGET.HasSelfCheckpointTransfers', "The machine must be able to send back the job's restart files."];
  }
  yield* cudaClauses(builder);
}
