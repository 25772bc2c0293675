// A dismissal is a comment in the file, so that it travels with the file and holds for the command too.
import type { Comment, SubmitDocument } from '../submit/document.ts';
import { splitWords } from '../submit/lines.ts';
import type { Edit } from '../text.ts';

const marker = /^\s*perch-ignore:/i;

function dismissals(doc: SubmitDocument): Comment[] {
  return doc.statements.filter((each): each is Comment => each.kind === 'comment' && marker.test(each.text));
}

export function dismissedRules(doc: SubmitDocument): Set<string> {
  return new Set(dismissals(doc).flatMap(({ text }) => splitWords(text.replace(marker, '').toLowerCase())));
}

export function dismiss(doc: SubmitDocument, rule: string): Edit[] {
  const end = dismissals(doc)[0]?.range.to;
  if (end !== undefined) return [{ from: end, to: end, insert: `, ${rule}` }];
  return [{ from: 0, to: 0, insert: `# perch-ignore: ${rule}${doc.eol}` }];
}
