// Transforms written as a ClassAd in [ ].
import type { Fix } from '../../diagnostic.ts';
import { compareVersion } from '../../submit/submitter.ts';
import type { Range } from '../../text.ts';
import type { Settings } from '../settings.ts';
import { placeInList } from './name-lists.ts';
import {
  asBlocks,
  bareText,
  blocksOf,
  commentsIn,
  definesMacrosOf,
  type SiteRule,
  type WrittenTransform,
} from './source.ts';

export const OLD_SYNTAX_ENDS = '25.8';

function split(settings: Settings, { name, setting }: WrittenTransform, blocks: Range[]): Fix {
  const suffixes = [''];
  for (let number = 2; suffixes.length < blocks.length; number++) {
    if (!settings.get(`${setting.name}_${number}`)) suffixes.push(`_${number}`);
  }
  const rules = blocks.map((block, index) => ({
    suffix: suffixes[index]!,
    lines: [
      ...commentsIn(settings, { from: blocks[index - 1]?.to ?? setting.nameRange.to, to: block.to }),
      ...bareText(settings, block)
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean),
    ],
  }));
  const edits = [asBlocks(settings, setting, rules)];
  const end = placeInList(settings, 'JOB_TRANSFORM_NAMES', name)?.to;
  const added = suffixes.slice(1).map((suffix) => ` ${name}${suffix}`);
  if (end !== undefined) edits.push({ from: end, to: end, insert: added.join('') });
  return { label: `Split into ${blocks.length} rules`, edits };
}

/** Writes out what a scheduler that still reads the old syntax turns it into. */
function convert(settings: Settings, { setting, statements }: WrittenTransform): Fix[] {
  // A macro from another file would be written out as nothing.
  if (!statements.length || !definesMacrosOf(settings, setting.raw)) return [];
  const lines = [...commentsIn(settings, setting.range), ...statements.map(({ text }) => text)];
  return [{ label: 'Convert to the new syntax', edits: [asBlocks(settings, setting, [{ suffix: '', lines }])] }];
}

export const severalBlocks: SiteRule = {
  id: 'several-blocks',
  severity: 'error',
  step: 'text',
  description: 'More than one `[ ]` in a transform. HTCondor reads only the first',
  fix: 'A rule for each, listed in order',
  *check({ settings, transforms }) {
    for (const transform of transforms.filter(({ syntax }) => syntax === 'old')) {
      const blocks = blocksOf(settings, transform.setting);
      if (blocks.length < 2) continue;
      yield {
        message: `${transform.name} has ${blocks.length} [ ] blocks, and HTCondor reads only the first. Give each a rule of its own. Every rule that matches then applies, in order.`,
        range: { from: blocks[1]!.from, to: blocks.at(-1)!.to },
        fixes: [split(settings, transform, blocks)],
      };
    }
  },
};

export const oldSyntax: SiteRule = {
  id: 'old-syntax',
  severity: 'info',
  step: 'text',
  description: 'A `[ ]` transform. An error from HTCondor 25.8, which ignores it',
  fix: 'Convert it',
  *check({ settings, transforms }) {
    const isIgnored = compareVersion(settings, OLD_SYNTAX_ENDS) >= 0;
    for (const transform of transforms.filter(({ syntax }) => syntax === 'old')) {
      const { name, setting } = transform;
      yield {
        severity: isIgnored ? 'error' : 'info',
        message: isIgnored
          ? `${name} is in the old [ ] syntax. HTCondor ${OLD_SYNTAX_ENDS} and later ignore it, and say so only in the scheduler’s log.`
          : `${name} is in the old [ ] syntax, which stops working in HTCondor ${OLD_SYNTAX_ENDS}.`,
        range: setting.nameRange,
        // Converting would drop every block but the first.
        fixes: blocksOf(settings, setting).length > 1 ? [] : convert(settings, transform),
      };
    }
  },
};
