// Keeping a retry off the machine on which it failed, in the ways that don't work.
import { asksOther, asksSame, type Comparison } from '../../classad/comparison.ts';
import { numberOf, textOf } from '../../classad/evaluation/attributes.ts';
import { attributeOf, conjuncts, withoutParentheses } from '../../classad/shape.ts';
import type { Fix } from '../../diagnostic.ts';
import { commandValue, setCommands } from '../../submit/edit.ts';
import { splitWords } from '../../submit/lines.ts';
import type { Finding, Rule, Subject } from '../rule.ts';
import { eachExpression, type Written } from './written.ts';

function isRecorded({ job }: Written, { world }: Subject, name: string): boolean {
  const lists = [
    textOf(job, 'jobmachineattrs') ?? '',
    world.submitter.config['SYSTEM_JOB_MACHINE_ATTRS'] ?? 'Cpus SlotWeight',
  ];
  return splitWords(lists.join(' ').toLowerCase()).includes(name.toLowerCase());
}

function recording({ doc }: Written, name: string): Record<string, string> {
  return { job_machine_attrs: [commandValue(doc, 'job_machine_attrs'), name].filter(Boolean).join(', ') };
}

function rewritten(written: Written, subject: Subject, comparison: Comparison): Fix[] {
  const value = written.changed(
    comparison.node,
    `TARGET.Machine ${asksSame(comparison) ? '=?=' : '=!='} MY.MachineAttrMachine0`,
  );
  if (value === undefined || !written.isInForce) return [];
  const record = isRecorded(written, subject, 'Machine') ? {} : recording(written, 'Machine');
  return [
    {
      label: 'Compare with the last machine',
      edits: setCommands(written.doc, { ...record, [written.command.name]: value }),
    },
  ];
}

function faultIn(written: Written, subject: Subject, comparison: Comparison): Finding | undefined {
  const { attribute, other, operator, node } = comparison;
  const last = attributeOf(other);
  if (!last || !(asksSame(comparison) || asksOther(comparison))) return undefined;
  const isSlot = /^(last)?remotehost$/.test(last.name);
  if (isSlot && attribute.name === 'machine') {
    const message = `${last.written} names a slot, such as slot1_1@host, so it never equals Machine and this can't tell the last machine from the others.`;
    return written.finding(node, message, { fixes: rewritten(written, subject, comparison) });
  }
  const [, recorded, age] = /^MachineAttr(\w+?)(\d+)$/i.exec(last.written) ?? [];
  if (!recorded && last.name !== 'lastremotehost') return undefined;
  const isNeeded = written.role === 'requirements' && conjuncts(written.root!).map(withoutParentheses).includes(node);
  if (isNeeded && operator === '!=') {
    const mended = `${written.of(node.left)} =!= ${written.of(node.right)}`;
    const message = `${last.written} has no value before the first run, so != is never true and the job never starts. Write =!=.`;
    return written.finding(node, message, { fixes: written.replace(node, mended, 'Write =!=') });
  }
  if (!recorded) {
    if (attribute.name !== 'name') return undefined;
    const message = 'This knows the last slot only, so the retry may take another slot of the same machine.';
    return written.finding(node, message, { severity: 'info', fixes: rewritten(written, subject, comparison) });
  }
  const set = (label: string, values: Record<string, string>): Fix[] => [
    { label, edits: setCommands(written.doc, values) },
  ];
  // A site may record more for every job, which only its settings would show.
  const { config } = subject.world.submitter;
  if (!isRecorded(written, subject, recorded)) {
    const message = `${last.written} has a value only if job_machine_attrs lists ${recorded}.`;
    return written.finding(other, message, { fixes: set(`Record ${recorded}`, recording(written, recorded)) });
  }
  const kept = Math.max(
    numberOf(written.job, 'jobmachineattrshistorylength') ?? 1,
    Number(config['SYSTEM_JOB_MACHINE_ATTRS_HISTORY_LENGTH'] ?? 1),
  );
  if (Number(age) < kept) return undefined;
  const needed = String(
    Math.max(...Array.from(written.text.matchAll(/\bMachineAttr\w+?(\d+)\b/gi), ([, each]) => Number(each))) + 1,
  );
  const message = `${last.written} never has a value: the count starts at 0, and the job remembers ${kept === 1 ? 'one run' : `${kept} runs`}.`;
  return written.finding(other, message, {
    fixes: set(`Remember ${needed} runs`, { job_machine_attrs_history_length: needed }),
  });
}

export const lastMachine: Rule = {
  id: 'last-machine',
  severity: 'warning',
  step: 'machines',
  description: 'A test of the last machine that cannot work: `Machine =?= LastRemoteHost`',
  fix: '`MachineAttrMachine0`, recorded',
  check: eachExpression(function* (written, subject) {
    if (!written.isAboutMachines) return;
    yield* written.comparisons
      .values()
      .flatMap((comparison) => [faultIn(written, subject, comparison)].filter((each) => each !== undefined))
      .take(1);
  }),
};
