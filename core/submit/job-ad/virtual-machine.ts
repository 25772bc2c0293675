import { parseSize } from '../units.ts';
import type { AdBuilder } from './ad-builder.ts';
import { leadingInteger, splitList } from './values.ts';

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
export function setVirtualMachine(builder: AdBuilder): void {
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
