import type { ExpandedJob } from '../expand.ts';
import type { Submitter } from '../world.ts';
import { setting } from './features.ts';
import { commandValue, leadingInteger } from './values.ts';

/** The JobUniverse of each kind of job that condor_submit still takes. */
export const universeNumbers = new Map([
  ['vanilla', 5],
  ['docker', 5],
  ['container', 5],
  ['scheduler', 7],
  ['mpi', 8],
  ['grid', 9],
  ['java', 10],
  ['parallel', 11],
  ['local', 12],
  ['vm', 13],
]);

/** In lower case, and by name even where the file gives a number. It may be one that HTCondor does not have. */
export function universeOf(job: ExpandedJob, submitter: Submitter): string {
  const written = commandValue(job, 'universe', 'JobUniverse') ?? setting(submitter, 'DEFAULT_UNIVERSE') ?? 'vanilla';
  const number = leadingInteger(written);
  return [...universeNumbers].find(([, known]) => known === number)?.[0] ?? written.toLowerCase();
}

/** Naming an image makes a container job of a vanilla or local one. */
export function containerKindOf(job: ExpandedJob, universe: string): 'docker' | 'container' | undefined {
  if (universe === 'docker' || universe === 'container') return universe;
  if (universe !== 'vanilla' && universe !== 'local') return undefined;
  const image =
    commandValue(job, 'container_image', 'ContainerImage') ?? commandValue(job, 'docker_image', 'DockerImage');
  return image === undefined ? undefined : 'container';
}

export function gridTypeOf(job: ExpandedJob): string {
  return (commandValue(job, 'grid_resource', 'GridResource') ?? '').split(' ')[0]!.toLowerCase();
}

/** In a virtual machine or a cloud, `executable` is only the job's label. */
export function runsNoProgram(job: ExpandedJob, universe: string): boolean {
  return universe === 'vm' || (universe === 'grid' && ['ec2', 'gce', 'azure'].includes(gridTypeOf(job)));
}
