import { parseExpression } from '../../classad/parse.ts';
import { references } from '../../classad/references.ts';
import { parseSize } from '../units.ts';
import { shown, type AdBuilder } from './ad-builder.ts';
import { gridTypeOf, splitList } from './values.ts';

type Unit = 'KB' | 'MB';

/** Names that condor_submit reads by itself, or knows for a slip and ignores. */
const notCustom = /^request_(cpus?|gpus?|disk|memory|gpus?_memory|_.*|.?)$/i;

const sizeAdvice = 'Write a size as 512MB or 1.5GB, with a point and not a comma.';

function sizeIn(unit: Unit, text: string): bigint | undefined {
  const bytes = parseSize(text, unit);
  const unitBytes = unit === 'KB' ? 1024 : 1024 ** 2;
  return bytes === undefined ? undefined : BigInt(Math.trunc((bytes + unitBytes - 1) / unitBytes));
}

/** Larger sizes to try after a job runs out. Only the last may be an expression. */
function checkRetrySizes(builder: AdBuilder, command: string, text: string, unit: Unit): void {
  const entries = splitList(text, /,/);
  const sizes: bigint[] = [];
  for (const entry of entries) {
    const size = sizeIn(unit, entry);
    if (size === undefined) break;
    sizes.push(size);
  }
  const rest = entries.slice(sizes.length).join(',');
  if (rest) builder.checkExpression(rest, command, sizeAdvice);
  if (sizes.length > 1 && sizes.some((size, index) => size <= (sizes[index - 1] ?? 0n))) {
    builder.refuse('bad-value', command, 'Each size to retry with must be larger than the one before.');
  }
}

function setSize(builder: AdBuilder, command: string, attribute: string, unit: Unit, text: string | undefined): void {
  if (text === undefined || text.toLowerCase() === 'undefined') return;
  const comma = builder.has('memoryRetries') && command.startsWith('request_') ? text.indexOf(',') : -1;
  const first = comma < 0 ? text : text.slice(0, comma);
  const size = sizeIn(unit, first);
  if (size === undefined)
    return builder.setExpression(attribute, text, command, /^[\d.]/.test(text) ? sizeAdvice : undefined);
  builder.set(attribute, size);
  if (comma >= 0) checkRetrySizes(builder, command, text.slice(comma + 1), unit);
  else if (command === 'request_memory' && builder.has('memoryRetries')) {
    const retry = ['retry_request_memory', 'retry_request_memory_max'].find((name) => builder.text(name));
    if (retry) checkRetrySizes(builder, retry, builder.text(retry)!, unit);
  }
  if (/^\d+,\d+\s*[a-z]*$/i.test(text)) {
    const message = `HTCondor reads ${shown(text)} as a list that starts with ${size} ${unit}. ${sizeAdvice}`;
    builder.warn('decimal-comma', [command, attribute], message);
  }
  if (!/[a-z]/i.test(first) && builder.setting('SUBMIT_REQUEST_MISSING_UNITS')?.toLowerCase() === 'error') {
    builder.refuse(
      'site-forbids',
      [command, attribute],
      `This pool needs a unit on ${command}, such as ${size}${unit}.`,
    );
  }
}

/** The file's request, or the site's default where the ad has none yet. */
function requested(builder: AdBuilder, resource: string): string | undefined {
  const attribute = `Request${resource}`;
  // Another batch system has defaults of its own.
  const isForBatchSystem = builder.universe === 'grid' && gridTypeOf(builder.job) === 'batch';
  const text =
    builder.text(`request_${resource.toLowerCase()}`, attribute) ??
    (builder.ad.has(attribute) || isForBatchSystem
      ? undefined
      : builder.setting(`JOB_DEFAULT_${attribute.toUpperCase()}`));
  return text?.toLowerCase() === 'undefined' ? undefined : text;
}

function setGpuWishes(builder: AdBuilder): void {
  builder.copyExpression('require_gpus', 'RequireGPUs');
  builder.copyExpression('gpus_minimum_capability', 'GPUsMinCapability');
  builder.copyExpression('gpus_maximum_capability', 'GPUsMaxCapability');
  setSize(builder, 'gpus_minimum_memory', 'GPUsMinMemory', 'MB', builder.text('gpus_minimum_memory', 'GPUsMinMemory'));
  const runtime = builder.text('gpus_minimum_runtime', 'GPUsMinRuntime');
  const [, major, minor] = /^(\d{1,9})(?:\.(\d\d?)?)?$/.exec(runtime ?? '') ?? [];
  if (major === undefined) builder.copyExpression('gpus_minimum_runtime', 'GPUsMinRuntime');
  else if (minor === undefined && Number(major) > 1000) builder.set('GPUsMinRuntime', BigInt(major));
  else builder.set('GPUsMinRuntime', BigInt(major) * 1000n + BigInt(minor ?? 0) * 10n);
}

export function setRequests(builder: AdBuilder): void {
  for (const name of builder.job.names()) {
    if (!/^request_/i.test(name) || notCustom.test(name)) continue;
    const text = builder.text(name);
    if (text === undefined) builder.refuse('bad-value', name, `Give ${name} an amount, or remove the line.`);
    else builder.setExpression(`Request${name.slice('request_'.length)}`, text, name);
  }
  builder.setExpression('RequestCpus', requested(builder, 'Cpus'), 'request_cpus');
  builder.setExpression('RequestGPUs', requested(builder, 'GPUs'), 'request_gpus');
  if (builder.ad.has('RequestGPUs')) setGpuWishes(builder);
  setSize(builder, 'request_disk', 'RequestDisk', 'KB', requested(builder, 'Disk'));
  if (builder.universe === 'vm' && !builder.text('request_memory') && !builder.ad.has('RequestMemory'))
    builder.ad.setText('RequestMemory', 'MY.JobVMMemory');
  setSize(builder, 'request_memory', 'RequestMemory', 'MB', requested(builder, 'Memory'));
}

const gpuLimits = [
  ['Capability', '>=', 'GPUsMinCapability'],
  ['Capability', '<=', 'GPUsMaxCapability'],
  ['GlobalMemoryMb', '>=', 'GPUsMinMemory'],
  ['MaxSupportedVersion', '>=', 'GPUsMinRuntime'],
] as const;

/** Adds the gpus_ limits to require_gpus, but for a property that it already tests. */
export function joinGpuLimits({ ad }: AdBuilder): void {
  if (!ad.has('RequestGPUs')) return;
  const own = ad.text('RequireGPUs');
  const parsed = parseExpression(own ?? 'true');
  const tested = parsed.ok ? references(parsed.expr).filter(({ scope }) => scope !== 'target') : [];
  const limits = gpuLimits
    .filter(([property, , limit]) => ad.has(limit) && !tested.some(({ name }) => name === property.toLowerCase()))
    .map((words) => words.join(' '));
  if (limits.length) ad.setText('RequireGPUs', [...(own ? [`(${own})`] : []), ...limits].join(' && '));
}
