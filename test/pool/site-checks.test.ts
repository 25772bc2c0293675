// What the checks say of a hand-written rule, and what their fixes promise, is what the real scheduler does.
import { expect, test } from 'vitest';
import { checkRules } from '../../core/admin/checks/run.ts';
import { applyEdits } from '../../core/text.ts';
import { withSiteConfig } from '../support/site.ts';
import { noPool, poolCommand } from '../support/testbed.ts';

const faulty = `few = RequestCpus < 4 || RequestCpus > 64
JOB_TRANSFORM_NAMES = Blocks Macro Marker Old
JOB_TRANSFORM_Blocks @=end
  [ Requirements = CheckTrial; set_GotFirst = true ]
  [ Requirements = CheckTrial; set_GotSecond = true ]
@end
JOB_TRANSFORM_Macro @=end
  REQUIREMENTS CheckTrial && $(few)
  SET GotMacro true
@end
JOB_TRANSFORM_Marker @=end
  REQUIREMENTS CheckTrial && !GotMarker
  SET GotMarker true
@end
JOB_TRANSFORM_Old = [ Requirements = TARGET.CheckTrial; eval_set_GotSum = GotBase + Extra; set_GotBase = 2; Extra = 3; \\
  copy_Spare = "GotCopy"; delete_Spare = true; set_GotPath = "C:\\\\my \\"data\\""; set_GotTest = TARGET.Memory > 5 ]
JOB_TRANSFORM_Unlisted @=end
  REQUIREMENTS CheckTrial
  SET GotUnlisted true
@end
`;

function withEveryFix(text) {
  const fix = checkRules(text, '23.9.6').find(({ fixes }) => fixes?.length)?.fixes[0];
  return fix ? withEveryFix(applyEdits(text, fix.edits)) : text;
}

/** The lines that the rules gave a newly submitted job. */
function submitted() {
  const job = 'executable=/bin/true hold=true MY.CheckTrial=true MY.Spare=7 -queue 1';
  const cluster = parseInt(poolCommand('ssh', `condor_submit -terse ${job} </dev/null`));
  const ad = poolCommand('ssh', `condor_q -long ${cluster}; condor_rm ${cluster}`);
  return ad.match(/^(?:Got|Spare).*/gm).sort();
}

test.skipIf(noPool)('faulty rules do nothing, fixed ones apply, and converting changes nothing', async () => {
  const fixed = withEveryFix(faulty);
  expect(checkRules(fixed, '25.8.0')).toEqual([]);
  await withSiteConfig(faulty, async (load) => {
    const before = submitted();
    expect(before).toEqual(expect.arrayContaining(['GotFirst = true', 'GotSum = 5', 'GotCopy = 7']));
    await load(fixed);
    const gained = ['GotMacro', 'GotMarker', 'GotSecond', 'GotUnlisted'].map((name) => `${name} = true`);
    expect(submitted()).toEqual([...before, ...gained].sort());
  });
});
