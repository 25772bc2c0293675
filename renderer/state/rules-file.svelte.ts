import type { TextFile } from '../../core/api/workspace.ts';
import { basename } from '../../core/submit/paths.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { readText } from './text-files.svelte.ts';

/** A configuration file whose rules stand in for the pool's, until it is closed or Perch ends. */
class RulesFile {
  current: TextFile | undefined = $state.raw();

  readonly name: string | undefined = $derived(this.current && basename(this.current.path, computer.platform));

  async choose(): Promise<void> {
    const title = 'Open an HTCondor configuration file';
    const [path] = await perch.choosePaths({ title, kind: 'file', start: this.current?.path });
    if (path) this.current = (await readText(path)) ?? this.current;
  }

  /** Takes up changes that another program has saved. A file that has gone keeps its last text. */
  async reread(): Promise<void> {
    const before = this.current;
    const file = before && (await perch.readTextFile(before.path).catch(() => undefined));
    if (file && this.current === before && file.text !== before.text) this.current = file;
  }

  close(): void {
    this.current = undefined;
  }
}

export const rulesFile = new RulesFile();
