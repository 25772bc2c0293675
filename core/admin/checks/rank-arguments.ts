// `Arguments == "word"` tests the whole command line, and only when it is in the quoted syntax.
import type { TextFinding } from '../../checks/rule.ts';
import { asksSame, comparisonsOf, isComparing } from '../../classad/comparison.ts';
import { walk } from '../../classad/references.ts';
import type { Settings } from '../../pool/settings.ts';
import type { Command } from '../../submit/document.ts';
import { EITHER_SYNTAX } from '../machine-rank.ts';
import { expressionAt, macrosIn, settingText, within, type ConfigRule } from './source.ts';

/** Every RANK, whichever machine it is for, and the macros that they are made of. */
function rankParts({ document }: Settings): Set<Command> {
  const commands = document.statements.filter((each) => each.kind === 'command');
  const byName = Map.groupBy(commands, ({ name }) => name.toLowerCase());
  const parts = new Set(commands.filter(({ name }) => /(?:^|\.)RANK$/i.test(name)));
  for (const { value } of parts) {
    for (const macro of macrosIn(value)) {
      for (const command of byName.get(macro) ?? []) parts.add(command);
    }
  }
  return parts;
}

export const wholeArguments: ConfigRule = {
  id: 'rank-whole-arguments',
  severity: 'warning',
  step: 'text',
  description: '`Arguments == "word"` in `RANK`, or in a macro that it uses',
  fix: 'Look for the word in either argument syntax, matching case',
  check({ settings }) {
    const findings: TextFinding[] = [];
    for (const { valueRange } of rankParts(settings)) {
      const rank = expressionAt(settings, valueRange);
      if (!rank) continue;
      walk(rank, (node) => {
        const test = isComparing(node) ? comparisonsOf(node).find(asksSame) : undefined;
        if (!test || !/^(?:arguments|args)$/.test(test.attribute.name)) return;
        const word = test.value;
        if (typeof word !== 'string' || !/^\S+$/.test(word)) return;
        const quoted = settingText(settings, within(valueRange, test.other));
        const range = within(valueRange, node);
        const insert = `stringListMember(${quoted}, ${EITHER_SYNTAX}, " ")`;
        findings.push({
          message: `This is true only when ${quoted} is the job’s only argument, and only in one of the two argument syntaxes. A job with any other argument gets no preference.`,
          range,
          fixes: [{ label: 'Look for the word anywhere', edits: [{ ...range, insert }] }],
        });
      });
    }
    return findings;
  },
};
