import type { Range } from '../text.ts';
import type { Command, Statement, SubmitDocument } from './document.ts';

/** The order in which people write commands. A new one goes after the nearest earlier one that the file has. */
const customaryOrder =
  `universe container_image docker_image executable transfer_executable arguments environment getenv
  initialdir input output error log should_transfer_files when_to_transfer_output transfer_input_files
  transfer_output_files transfer_output_remaps preserve_relative_paths request_cpus request_memory
  my.firstrequestmemory my.mostrequestmemory request_disk request_gpus requirements rank max_retries retry_until
  success_exit_code my.perchsuccesscodes on_exit_hold on_exit_hold_reason on_exit_hold_subcode on_exit_remove
  periodic_hold periodic_hold_reason periodic_hold_subcode periodic_release periodic_remove
  notification notify_user`.split(/\s+/);

export function customaryPlace(key: string): number {
  const place = customaryOrder.indexOf(key);
  return place < 0 ? customaryOrder.length : place;
}

export function lineStart(text: string, offset: number): number {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  return start === 0 && text.startsWith('\uFEFF') ? 1 : start;
}

/** The whole lines that a range touches, with the last one's line end. */
export function wholeLines(text: string, range: Range): Range {
  const end = text.indexOf('\n', range.to);
  return { from: lineStart(text, range.from), to: end < 0 ? text.length : end + 1 };
}

/** The statements before the first queue statement. */
export function preamble(doc: SubmitDocument): Statement[] {
  const end = doc.statements.findIndex((statement) => statement.kind === 'queue');
  return end < 0 ? doc.statements : doc.statements.slice(0, end);
}

/** The offset of a line start where a new command is in force for the first job, whatever comes before. */
export function placeFor(doc: SubmitDocument, key: string): number {
  const before = preamble(doc);
  let depth = 0;
  let floor: Statement | undefined;
  let last: Statement | undefined;
  let neighbour: Command | undefined;
  for (const statement of before) {
    if (statement.kind === 'if') depth++;
    if (statement.kind === 'endif') depth = Math.max(0, depth - 1);
    if (depth > 0 || statement.kind === 'comment' || statement.kind === 'invalid') continue;
    last = statement;
    if (statement.kind !== 'command') {
      // An include or a conditional might set the same command, so stay below it.
      floor = statement;
      neighbour = undefined;
    } else if (customaryPlace(statement.key) < customaryPlace(key)) {
      if (!neighbour || customaryPlace(statement.key) >= customaryPlace(neighbour.key)) neighbour = statement;
    }
  }
  const after = customaryPlace(key) === customaryOrder.length ? last : (neighbour ?? floor);
  const endsInBackslash = after && doc.text[after.range.to - 1] === '\\';
  if (after && !endsInBackslash) return wholeLines(doc.text, after.range).to;
  let index = endsInBackslash
    ? doc.statements.indexOf(after)
    : doc.statements.findIndex((statement) => statement.kind !== 'comment');
  if (index < 0) return doc.text.length;
  const above = doc.statements[index - 1];
  if (above?.kind === 'comment' && /^\s*perch:/.test(above.text)) index--;
  return lineStart(doc.text, doc.statements[index]!.range.from);
}

/** `name = value`, spaced like the file's other commands. */
export function commandLine(doc: SubmitDocument, name: string, value: string): string {
  const styles = doc.statements
    .filter((statement) => statement.kind === 'command')
    .filter((command) => command.value && command.block === undefined)
    .slice(0, 50)
    .map((command) => ({ name: command.name, gap: doc.text.slice(command.nameRange.to, command.valueRange.from) }));
  const mostly = (test: (style: (typeof styles)[number]) => boolean): boolean =>
    styles.filter(test).length * 2 > styles.length;
  if (mostly((style) => style.gap === '=')) return `${name}=${value}`;
  const columnOf = (style: (typeof styles)[number]): number => style.name.length + style.gap.indexOf('=');
  const padded = styles.find((style) => /^ {2,}=/.test(style.gap));
  const column = padded && mostly((style) => columnOf(style) === columnOf(padded)) ? columnOf(padded) : 0;
  return `${`${name} `.padEnd(column)}=${value && ' '}${value}`;
}
