import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FREE_SLOT_AT_ONCE } from '../../support/testbed.ts';

/** What every job starts with. The pool's machines would otherwise share the access point's files. */
const PRELUDE = `should_transfer_files = YES\n${FREE_SLOT_AT_ONCE}\n`;

/** A job for the two ways. `files` are texts by name, each with an optional mode or `-> target` after its name. */
export function jobOf(submit, files) {
  const program = /^executable\b|^include\b/m.test(submit) ? '' : 'executable = run.sh\n';
  const queue = /^queue\b/m.test(submit) ? '' : 'queue\n';
  const entries = Object.entries({ 'job.sub': PRELUDE + program + submit + queue, ...files }).map(([title, text]) => {
    const [, name, octal, link] = /^(.+?)(?: ([0-7]{3})| -> (.+))?$/.exec(title);
    const isScript = name.endsWith('.sh');
    const mode = octal ? parseInt(octal, 8) : isScript ? 0o755 : undefined;
    return [
      Buffer.from(name, 'latin1').toString(),
      { text: link ? undefined : isScript ? `#!/bin/sh\n${text}` : text, mode, link },
    ];
  });
  return { file: 'job.sub', files: Object.fromEntries(entries) };
}

/** The cases of a file whose form `round-trips.txt` describes. */
export function readCases(path) {
  const [, ...cases] = readFileSync(path.includes('/') ? path : join(import.meta.dirname, path), 'latin1').split(
    /^=== /m,
  );
  return cases.map((text) => {
    const [head, ...parts] = text
      .replace(/\n+$/, '\n')
      .replaceAll('^M', '\r')
      .split(/^--- ?/m);
    const [name, ...notes] = head.trim().split('\n');
    const note = (key) => notes.filter((line) => line.startsWith(`${key}: `)).map((line) => line.slice(key.length + 2));
    const { '': submit, ...files } = Object.fromEntries(parts.map((part) => /^(.*)\n([^]*)/.exec(part).slice(1)));
    const env = Object.fromEntries(note('env').map((line) => line.split('=')));
    const [says, differs, holds, ways] = ['says', 'differs', 'holds', 'ways'].map(note);
    return { name, ...jobOf(submit, files), env, says, differs, holds, ways: ways[0]?.split(' ') ?? ['ssh'] };
  });
}
