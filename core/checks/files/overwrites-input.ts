import { lineOf } from '../job/commands.ts';
import { placeOf } from '../job/places.ts';
import type { Finding, Rule } from '../rule.ts';
import { mayBeFolder } from './returns.ts';
import { usedBy } from './used.ts';
import { writtenBy } from './written.ts';

export const overwritesInput: Rule = {
  id: 'overwrites-input',
  severity: 'warning',
  step: 'files',
  description: 'An `output` that names an input, the program, the log or the submit file',
  check(subject) {
    const { world, expansion, first } = subject;
    const { writerOf } = writtenBy(subject);
    const findings = new Map<string, Finding>();
    const logPlace = first?.files.log && placeOf(world, '', first.files.log.path ?? '');

    function protect(place: string, what: string, mayBeUpdated = false): void {
      const isLog = place === logPlace && what !== 'the log';
      const write = isLog ? { index: 0, command: 'log' } : writerOf(place);
      if (!write || findings.has(write.command)) return;
      const isUpdate = mayBeUpdated && write.command.startsWith('transfer');
      if (isUpdate && mayBeFolder(place)) return;
      const message = isUpdate
        ? `${place} is sent and also comes back, replacing your original. Keep a copy if you will need it again.`
        : `This writes ${isLog ? 'into' : 'over'} ${place}, which is ${what}. Choose another name.`;
      const at = lineOf(expansion.job(write.index), write.command);
      findings.set(write.command, { at, message, severity: isUpdate ? 'info' : 'warning' });
    }

    if (world.fileName) protect(world.fileName, 'this submit file');
    const used = usedBy(subject);
    for (const place of used('executable').keys()) protect(place, 'the program');
    for (const place of used('input').keys()) protect(place, 'the standard input');
    for (const place of used('log').keys()) protect(place, 'the log');
    for (const place of used('transfer_input_files').keys()) protect(place, 'an input', true);
    return findings.values();
  },
};
