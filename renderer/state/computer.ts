import type { Computer } from '../../core/api/shell.ts';
import { perch } from './bridge.ts';

export const computer: Computer = await perch.describeComputer();
