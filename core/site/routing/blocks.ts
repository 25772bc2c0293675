// The text of each transform in a list of routes.
import { joinParts } from '../../classad/expression-text.ts';
import { REAL_JOB } from './clauses.ts';
import { testsClusterAd } from './read.ts';
import { INDENT, statementLine, type Route } from './routing.ts';

const markOf = ({ mark, name }: Route): string => mark ?? `"${name}"`;

function block(name: string, lines: readonly string[]): string[] {
  let tag = 'end';
  while (lines.some((line) => line.trimStart().startsWith(`@${tag}`))) tag += 'x';
  return [`JOB_TRANSFORM_${name} @=${tag}`, ...lines, `@${tag}`];
}

/**
 * The marker settles who has a job before any edit can change the answer, and `is undefined` is never undefined itself.
 * Skipping the cluster ad keeps the first job's route from being inherited by the others.
 */
export function routeBlock(route: Route, marker: string): string[] {
  const { name, clauses, lines, yields, claims } = route;
  const guards = [...(testsClusterAd(clauses) ? [] : [REAL_JOB]), ...(yields ? [`${marker} is undefined`] : [])];
  const texts = lines.map(({ text }) => text);
  const firstStatement = lines.findIndex(({ verb }) => verb !== 'comment');
  const head = [`${INDENT}REQUIREMENTS ${joinParts([...guards, ...clauses], '&&')}`];
  if (claims) head.push(statementLine('SET', marker, markOf(route)).text);
  return block(name, texts.toSpliced(firstStatement < 0 ? texts.length : firstStatement, 0, ...head));
}

export function clearingBlock(name: string, marker: string): string[] {
  return block(name, [
    `${INDENT}# Stays last. ${marker} is what lets only the first match win.`,
    `${INDENT}REQUIREMENTS ${marker} isnt undefined`,
    statementLine('DELETE', marker).text,
  ]);
}
