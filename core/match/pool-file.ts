import { PerchError } from '../errors.ts';

export function noMachinesIn(file: string): PerchError {
  const advice = 'Save the output of "condor_status -long" or "condor_status -json", and open that.';
  return new PerchError('no-machines', `${file} lists no machines. ${advice}`);
}
