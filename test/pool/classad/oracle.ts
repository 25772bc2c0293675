import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ClassAd } from '../../../core/classad/classad.ts';
import { evaluate } from '../../../core/classad/evaluation/evaluate.ts';
import { parseExpression } from '../../../core/classad/parse.ts';
import { printValue } from '../../../core/classad/print.ts';
import { jobFolder, testbed } from '../../support/testbed.ts';
import { myAd, quote, targetAd } from './random-expressions.ts';

const fields = (ad) => Object.entries(ad).map(([name, text]) => `${name} = ${text}`);
const toNewSyntax = (text) => text.replace(/\\(?!")/g, '\\\\');
const separator = '"<next>"';
const batchSize = 1000;

/** The real tool's answer for each expression. A batch that it refuses or crashes on is halved to find the cause. */
function ask(run, expressions) {
  if (expressions.length <= batchSize) {
    const { stdout, signal } = run(expressions);
    const answers = stdout.split(/\s?"<next>"\s?/).slice(0, -1);
    // The tools print nothing for an evaluation that they gave up on.
    if (answers.length === expressions.length) return answers.map((answer) => answer || 'error');
    if (expressions.length === 1) return [signal ? 'crashed' : 'refused'];
  }
  const half = Math.min(batchSize, expressions.length >> 1);
  return [...ask(run, expressions.slice(0, half)), ...ask(run, expressions.slice(half))];
}

function runTool(tool, options, expressions) {
  const args = [...options, ...expressions.flatMap((text) => [text, separator])];
  return spawnSync(tool, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
}

function differences(expressions, answers, { syntax, ...context }) {
  return expressions.flatMap((text, index) => {
    const parsed = parseExpression(text, { syntax, version: context.version });
    const value = parsed.ok && evaluate(parsed.expr, { ...context, now: Date.now() / 1000 });
    const perch = parsed.ok ? printValue(value, syntax).toWellFormed() : 'refused';
    return perch === answers[index] || answers[index] === 'crashed' ? [] : [{ text, perch, condor: answers[index] }];
  });
}

/** Where Perch and `condor_status -af` disagree, in one ad. */
export function oneSidedDifferences(expressions, { bin = testbed.bin, version } = {}) {
  const both = { ...targetAd, ...myAd };
  const folder = jobFolder({ 'ads.txt': `MyType = "Machine"\n${fields(both).join('\n')}\n` });
  // `-af` refuses some valid selections, such as `{}.a`, unless they are hidden from it.
  const asked = expressions.map((text) => (/[)}\]]\.[A-Za-z]/.test(text) ? `eval(${quote(text)})` : `(${text})`));
  const args = ['-ads', join(folder, 'ads.txt'), '-af:V'];
  const answers = ask((batch) => runTool(join(bin, 'condor_status'), args, batch), asked);
  return differences(asked, answers, { syntax: 'old', my: new ClassAd(both), version });
}

/** Where Perch and `classad_eval` disagree, in a match of two ads. */
export function twoSidedDifferences(expressions) {
  const folder = jobFolder({ my: `[${fields(myAd).join(';')}]`, target: `[${fields(targetAd).join(';')}]` });
  // A subscript turns giving up, which would end the tool, into `error`, and the tool can't print lists and ads.
  const subscripted = expressions.map(toNewSyntax).map((text) => `strcat(isString({(${text})}[0]), {(${text})}[0])`);
  const args = ['-quiet', '-my-file', join(folder, 'my'), '-target-file', join(folder, 'target')];
  const answers = ask((batch) => runTool(join(testbed.bin, 'classad_eval'), args, batch), subscripted);
  return differences(subscripted, answers, { syntax: 'new', my: new ClassAd(myAd), target: new ClassAd(targetAd) });
}
