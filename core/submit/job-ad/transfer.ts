import { parseSize } from '../units.ts';
import type { AdBuilder } from './ad-builder.ts';
import { kilobytesOf, lookFor } from './disk.ts';
import type { JobFile } from './job-files.ts';
import { containerKindOf, splitList, unquoted } from './values.ts';

const streams = [
  { command: 'input', alias: 'stdin', short: 'In' },
  { command: 'output', alias: 'stdout', short: 'Out' },
  { command: 'error', alias: 'stderr', short: 'Err' },
];

export function setStreams(builder: AdBuilder): void {
  for (const { command, alias, short } of streams) {
    const [transferred, streamed] = [`Transfer${short}`, `Stream${short}`];
    const wasSent = builder.valueOf(transferred) !== false;
    const choice = builder.boolean(`transfer_${command}`, transferred);
    const isStreamed = builder.boolean(`stream_${command}`, streamed) ?? builder.valueOf(streamed) === true;
    const file = builder.text(command, alias) ?? (builder.ad.has(short) ? undefined : '/dev/null');
    if (builder.universe === 'vm' && file && file !== '/dev/null') {
      builder.refuse('conflict', command, `A virtual machine has no standard ${command}. Remove this line.`);
    }
    builder.set(short, file);
    const isSent = file !== '/dev/null' && (choice ?? wasSent);
    if (isSent) builder.set(streamed, isStreamed);
    if (!isSent || !wasSent) builder.set(transferred, isSent);
  }
}

const olderSpellings = new Map([
  ['ShouldTransferFiles TRUE', 'YES'],
  ['ShouldTransferFiles ALWAYS', 'YES'],
  ['ShouldTransferFiles FALSE', 'NO'],
  ['ShouldTransferFiles NEVER', 'NO'],
  ['WhenToTransferOutput ONEXIT', 'ON_EXIT'],
  ['WhenToTransferOutput NEVER', 'ON_EXIT'],
  ['WhenToTransferOutput FALSE', 'ON_EXIT'],
  ['WhenToTransferOutput TRUE', 'ON_EXIT_OR_EVICT'],
  ['WhenToTransferOutput NO', 'ON_EXIT'],
  ['WhenToTransferOutput YES', 'ON_EXIT_OR_EVICT'],
  ['WhenToTransferOutput ALWAYS', 'ON_EXIT_OR_EVICT'],
]);

/** Whether files are sent (YES, NO or IF_NEEDED), once that agrees with when they come back. */
function setTransferMode(builder: AdBuilder): string {
  const { ad, universe } = builder;
  const should = ['should_transfer_files', 'ShouldTransferFiles'] as const;
  const when = ['when_to_transfer_output', 'WhenToTransferOutput'] as const;
  const modes = ['YES', 'NO', 'IF_NEEDED'];
  const read = (names: typeof should | typeof when, choices: string[]): string | undefined =>
    olderSpellings.get(`${names[1]} ${builder.text(names[0], names[1])?.toUpperCase()}`) ??
    builder.choice(names[0], names[1], choices) ??
    builder.stringOf(names[1]);
  let chosen = read(should, modes);
  let moment = read(when, ['ON_EXIT', 'ON_EXIT_OR_EVICT', 'ON_SUCCESS']);
  if (universe === 'vm') {
    chosen = 'YES';
    moment = builder.valueOf('JobVMCheckpoint') === true ? 'ON_EXIT_OR_EVICT' : 'ON_EXIT';
  }

  const siteMode = builder.setting('SUBMIT_DEFAULT_SHOULD_TRANSFER_FILES')?.toUpperCase();
  let mode = chosen ?? modes.find((one) => one === siteMode) ?? 'IF_NEEDED';
  if (mode === 'NO' && moment) {
    const message =
      'No files are transferred, so none come back. Remove this line, or set should_transfer_files = YES.';
    builder.refuse('conflict', [...when], message);
  } else if (mode === 'IF_NEEDED' && moment === 'ON_EXIT_OR_EVICT') {
    if (chosen) builder.refuse('conflict', [...should], 'ON_EXIT_OR_EVICT needs should_transfer_files = YES.');
    else mode = 'YES';
  }
  builder.set('ShouldTransferFiles', mode);
  if (mode !== 'NO') builder.set('WhenToTransferOutput', moment ?? 'ON_EXIT');
  if (mode !== 'YES' && !ad.has('FileSystemDomain'))
    builder.set('FileSystemDomain', builder.setting('FILESYSTEM_DOMAIN'));
  return mode;
}

function refuseUnsentFiles(builder: AdBuilder): void {
  const { files, universe } = builder;
  const wantsProgram = !['grid', 'java', 'vm'].includes(universe) && builder.boolean('transfer_executable');
  const commands = [
    files.inputs.find(({ command }) => command !== 'jar_files')?.command,
    files.outputs && 'transfer_output_files',
    wantsProgram && 'transfer_executable',
  ];
  for (const command of commands) {
    if (!command) continue;
    const message = `${command} needs file transfer, which is off. Remove it, or set should_transfer_files = YES.`;
    builder.refuse('conflict', [command, 'should_transfer_files'], message);
  }
}

function adviceForMissing({ written, command }: JobFile): string {
  if (/^["']|["']$/.test(written)) return 'Remove the quotes: HTCondor takes them as part of the name.';
  if (/[*?]/.test(written)) return 'HTCondor does not expand wildcards here. List the files, or send their folder.';
  if (command === 'transfer_input_files' && /\.\w+[\s;]+\S/.test(written)) return 'Put commas between the files.';
  return 'Correct its name, or remove it.';
}

/** Their size in KB. Each that is missing is an error. */
function measureInputs(builder: AdBuilder): number {
  const { stdin, inputs, initialDir } = builder.files;
  // One fault is enough: in a missing folder, every file is missing.
  if (initialDir && lookFor(builder, initialDir) === null) return 0;
  let kilobytes = 0;
  for (const file of [...inputs, ...(stdin?.sent ? [stdin] : [])]) {
    const found = lookFor(builder, file);
    if (found === null)
      builder.refuse('missing-input', file.command, `${file.path} was not found. ${adviceForMissing(file)}`);
    kilobytes += kilobytesOf(builder, found);
  }
  return kilobytes;
}

/** A size that the file states in place of the measured one. */
function statedKilobytes(builder: AdBuilder, command: string, attribute: string): bigint | undefined {
  const text = builder.text(command, attribute);
  if (text === undefined) return undefined;
  const kilobytes = Math.ceil((parseSize(text, 'KB') ?? 0) / 1024);
  if (kilobytes < 1)
    builder.refuse('bad-value', [command, attribute], `${command} must be a size above 0, such as 500MB.`);
  return BigInt(Math.max(kilobytes, 0));
}

function setSizes(builder: AdBuilder, programCopies: number): void {
  const program = Number(builder.valueOf('ExecutableSize'));
  builder.set('ImageSize', statedKilobytes(builder, 'image_size', 'ImageSize'));
  builder.setDefault('ImageSize', BigInt(program));
  const total = program * programCopies + measureInputs(builder);
  const stated = statedKilobytes(builder, 'disk_usage', 'DiskUsage');
  builder.set('DiskUsage', stated ?? BigInt(total));
  if (stated !== undefined) return;
  builder.set('TransferInputSizeMB', BigInt((builder.has('roundsInputSizeUp') ? Math.ceil : Math.floor)(total / 1024)));
}

function setImageSource(builder: AdBuilder): void {
  const image = builder.text('container_image', 'ContainerImage');
  const scheme = image && /^([^:]*):/.exec(image)?.[1];
  if (builder.files.inputs.some(({ command }) => command === 'container_image')) {
    builder.set('ContainerImage', image!.replace(/\/$/, '').split('/').at(-1));
    builder.set('ContainerImageSource', scheme ?? 'cedar');
  } else if (builder.valueOf('TransferContainer') === false) builder.set('ContainerImageSource', 'local');
  else if (image) builder.set('ContainerImageSource', scheme === 'docker' || scheme === 'oras' ? scheme : 'local');
}

function setRemaps(builder: AdBuilder): void {
  const remaps = builder.text('transfer_output_remaps');
  if (remaps === undefined) return;
  if (unquoted(remaps) === remaps && !builder.has('unquotedRemaps')) {
    const message = 'Put the whole value in double quotes: "result.txt = out/first.txt; more.txt = out/more.txt".';
    builder.refuse('bad-value', 'transfer_output_remaps', message);
  }
  builder.set('TransferOutputRemaps', unquoted(remaps) || undefined);
}

export function setTransfers(builder: AdBuilder): void {
  const { files, universe } = builder;
  const isOff = setTransferMode(builder) === 'NO';
  const sendsClass = universe === 'java' && !isOff && builder.stringOf('Cmd') !== 'java';
  if (containerKindOf(builder.job, universe) === 'container') setImageSource(builder);
  // condor_submit counts a Java program twice: as the program, and as an input.
  setSizes(builder, sendsClass ? 2 : 1);
  setRemaps(builder);
  if (isOff) return refuseUnsentFiles(builder);

  const namesOf = (areJars: boolean): string[] =>
    files.inputs.filter(({ command }) => (command === 'jar_files') === areJars).map(({ written }) => written);
  const listed = namesOf(false);
  const program = builder.stringOf('Cmd') ?? '';
  const extra = sendsClass && !listed.includes(program) ? [program] : [];
  if (listed.length) builder.set('TransferInput', [...listed, ...extra, ...namesOf(true)].join(','));
  builder.set('TransferOutput', files.outputs?.join(','));
  const published = splitList(builder.text('public_input_files', 'PublicInputFiles') ?? '', /,/);
  builder.set('PublicInputFiles', published.join(',') || undefined);
  if (universe === 'java') {
    builder.set('Cmd', 'java');
    builder.set('TransferExecutable', false);
  }
}
