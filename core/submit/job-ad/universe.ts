import { listInWords } from '../../words.ts';
import { parseSize } from '../units.ts';
import { shown, type AdBuilder } from './ad-builder.ts';
import { containerKindOf, gridTypeOf, leadingInteger, splitList, universeNumbers, unquoted } from './values.ts';

function demand(builder: AdBuilder, command: string, purpose: string): void {
  builder.refuse('missing-command', [command, 'universe'], `A virtual machine needs ${command}: ${purpose}.`);
}

function setXenKernel(builder: AdBuilder): void {
  const kernel = builder.text('xen_kernel')?.toLowerCase();
  const isFile = kernel !== 'included' && kernel !== 'vmx';
  if (kernel === undefined) demand(builder, 'xen_kernel', 'included, vmx or a kernel file');
  else if (isFile && !builder.text('xen_root')) demand(builder, 'xen_root', 'the device that holds its root');
  if (!isFile && builder.text('xen_initrd')) {
    builder.refuse('conflict', 'xen_initrd', 'Remove xen_initrd, or name a kernel file in xen_kernel.');
  }
  if (kernel === 'vmx') builder.set('JobVMHardwareVT', true);
}

/** What a virtual machine is matched by, and what it can't be submitted without. */
function setVirtualMachine(builder: AdBuilder): void {
  const type = builder.text('vm_type', 'JobVMType')?.toLowerCase();
  const saves = builder.boolean('vm_checkpoint', 'JobVMCheckpoint') ?? false;
  const networked = builder.boolean('vm_networking', 'JobVMNetworking') ?? false;
  builder.set('JobVMType', type);
  builder.set('JobVMCheckpoint', saves);
  builder.set('JobVMNetworking', networked);
  if (networked) builder.set('JobVMNetworkingType', builder.text('vm_networking_type', 'JobVMNetworkingType'));
  const processors = builder.text('vm_vcpus', 'JobVM_VCPUS') ?? builder.text('request_cpus') ?? '';
  builder.set('JobVM_VCPUS', BigInt(Math.max(1, leadingInteger(processors))));
  if (saves && networked && builder.text('when_to_transfer_output')?.toUpperCase() !== 'ON_EXIT_OR_EVICT') {
    const message = 'To use vm_checkpoint with vm_networking, add when_to_transfer_output = ON_EXIT_OR_EVICT.';
    builder.refuse('conflict', 'vm_checkpoint', message);
  }

  const memory = builder.text('vm_memory', 'JobVMMemory') ?? builder.text('request_memory') ?? '';
  const megabytes = Math.ceil((parseSize(memory, 'MB') ?? 0) / 1024 ** 2);
  if (megabytes <= 0) demand(builder, 'vm_memory', 'its memory in MB');
  builder.set('JobVMMemory', BigInt(megabytes));
  builder.set('ExecutableSize', BigInt(megabytes) * 1024n);

  if (type === 'vmware') builder.refuse('bad-value', 'vm_type', 'HTCondor no longer runs VMware. Use kvm or xen.');
  if (type === 'xen') setXenKernel(builder);
  if (type === 'xen' || type === 'kvm') {
    const disks = splitList(builder.text('vm_disk') ?? '', /,/);
    if (!disks.length || disks.some((disk) => ![3, 4].includes(disk.split(':').length))) {
      demand(builder, 'vm_disk', 'a list of file:device:permission');
    }
  }
}

const gridTypes = ['condor', 'batch', 'arc', 'ec2', 'gce', 'azure'];
const olderGridTypes = ['blah', 'pbs', 'sge', 'lsf', 'nqs', 'naregi'];

/** What each cloud can't start without. An entry with several commands needs one of them. */
const cloudNeeds = new Map([
  [
    'ec2',
    [
      ['ec2_access_key_id', 'aws_access_key_id_file'],
      ['ec2_secret_access_key', 'aws_secret_access_key_file'],
      ['ec2_ami_id'],
    ],
  ],
  ['gce', [['gce_image'], ['gce_machine_type']]],
  ['azure', [['azure_image'], ['azure_location'], ['azure_size'], ['azure_admin_username'], ['azure_admin_key']]],
]);

export type ImageKind = 'DockerImage' | 'SIF' | 'SandboxImage';

export function imageKindOf(image: string): ImageKind {
  if (image.startsWith('docker:')) return 'DockerImage';
  return image.endsWith('.sif') ? 'SIF' : 'SandboxImage';
}

function setServicePorts(builder: AdBuilder): void {
  const services = builder.text('container_service_names', 'ContainerServiceNames');
  builder.set('ContainerServiceNames', services);
  for (const service of splitList(services ?? '')) {
    const command = `${service}_container_port`;
    const port = builder.integer(command) ?? -1n;
    if (port >= 0n && port <= 65535n) builder.set(`${service}_ContainerPort`, port);
    else builder.refuse('bad-value', [command, 'container_service_names'], `Set ${command} to a port from 0 to 65535.`);
  }
}

function setContainer(builder: AdBuilder, kind: 'docker' | 'container'): void {
  const [docker, image] = [
    builder.text('docker_image', 'DockerImage'),
    builder.text('container_image', 'ContainerImage'),
  ].map((text) => (text === undefined ? undefined : unquoted(text)));
  const command = kind === 'docker' || image === undefined ? 'docker_image' : 'container_image';
  if (image !== undefined && kind === 'docker') {
    builder.refuse('conflict', 'container_image', 'Set universe = container, or name the image with docker_image.');
  } else if (image !== undefined && docker !== undefined) {
    builder.refuse('conflict', 'docker_image', 'A job has one image. Remove docker_image or container_image.');
  } else if (!docker && !image && !builder.ad.has('DockerImage') && !builder.ad.has('ContainerImage')) {
    const needed = kind === 'docker' ? 'docker_image' : 'container_image';
    builder.refuse('missing-command', [needed, command, 'universe'], `Name the image to run in, with ${needed}.`);
  } else if (image && /^(instance|library|shub):\/\//.test(image)) {
    builder.refuse(
      'bad-value',
      command,
      `HTCondor can't fetch ${shown(image)}. Use docker://, a .sif file or a folder.`,
    );
  }
  builder.set(kind === 'docker' ? 'WantDocker' : 'WantContainer', true);
  builder.set('DockerImage', docker);
  if (kind === 'container') {
    builder.set('ContainerImage', image);
    if (docker) builder.set('WantDockerImage', true);
    if (image) builder.set(`Want${imageKindOf(image)}`, true);
  }
  setServicePorts(builder);
}

function setGrid(builder: AdBuilder): void {
  const resource = builder.text('grid_resource', 'GridResource');
  const type = gridTypeOf(builder.job);
  builder.set('GridResource', resource);
  if (![...gridTypes, ...olderGridTypes].includes(type) && (resource || !builder.ad.has('GridResource'))) {
    const message = `A grid job needs a grid_resource that starts with ${listInWords(gridTypes, 'or')}.`;
    builder.refuse(resource ? 'bad-value' : 'missing-command', ['grid_resource', 'universe'], message);
  } else if (resource?.toLowerCase() === 'ec2') {
    builder.refuse('bad-value', 'grid_resource', 'Add the address of the service after ec2.');
  }
  for (const commands of cloudNeeds.get(type) ?? []) {
    if (commands.some((command) => builder.text(command))) continue;
    builder.refuse('missing-command', [commands[0]!, 'grid_resource'], `This cloud needs ${commands[0]}. Add it.`);
  }
  builder.set('BatchQueue', builder.text('batch_queue', 'BatchQueue'));
  builder.set('BatchProject', builder.text('batch_project', 'BatchProject'));
  builder.copyExpression('batch_runtime', 'BatchRuntime');
}

function setMachineCount(builder: AdBuilder): void {
  const count = builder.text('machine_count', 'MachineCount') ?? builder.text('node_count', 'NodeCount');
  if (count !== undefined) {
    builder.set('MinHosts', BigInt(leadingInteger(count)));
    builder.set('MaxHosts', BigInt(leadingInteger(count)));
  } else if (!builder.ad.has('MaxHosts')) {
    const message = 'Say how many machines a parallel job needs, with machine_count.';
    builder.refuse('missing-command', ['machine_count', 'universe'], message);
  }
  builder.set('RequestCpus', 1n);
}

export function setUniverse(builder: AdBuilder): void {
  const { universe } = builder;
  const number = universeNumbers.get(universe);
  if (number === undefined) {
    const isRetired = ['standard', 'pvm', 'pvmd', 'pipe', 'linda', 'globus'].includes(universe);
    const fault = isRetired
      ? `HTCondor no longer has the ${universe} universe`
      : `There is no universe ${shown(universe)}`;
    builder.refuse('bad-value', ['universe', 'JobUniverse'], `${fault}. For an ordinary program, write vanilla.`);
  }
  // A cluster's first job settles the universe for the rest.
  builder.setDefault('JobUniverse', BigInt(number ?? 5));

  const remote = builder.text('remote_universe', 'Remote_JobUniverse');
  const remoteNumber = remote && (leadingInteger(remote) || universeNumbers.get(remote.toLowerCase()));
  if (remoteNumber) builder.set('Remote_JobUniverse', BigInt(remoteNumber));
  else if (remote)
    builder.refuse('bad-value', 'remote_universe', `There is no universe ${shown(remote)}. Try vanilla.`);

  const containerKind = containerKindOf(builder.job, universe);
  if (containerKind) setContainer(builder, containerKind);
  if (universe === 'grid') setGrid(builder);
  if (universe === 'vm') setVirtualMachine(builder);

  const wantsParallel = builder.boolean('WantParallelScheduling');
  if (wantsParallel) builder.set('WantParallelScheduling', true);
  if (wantsParallel || universe === 'parallel' || universe === 'mpi') setMachineCount(builder);
  if (universe === 'parallel') {
    builder.set('WantIOProxy', true);
    builder.set('JobRequiresSandbox', true);
  }
}
