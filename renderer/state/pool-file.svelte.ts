import type { PoolFile } from '../../core/api/workspace.ts';
import { basename } from '../../core/submit/paths.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { attempt } from './notices.svelte.ts';

/** A saved `condor_status` reply, shown in place of the pool in use until it is closed or Perch ends. */
class OpenedPoolFile {
  current: PoolFile | undefined = $state.raw();
  isCopying: boolean = $state(false);
  /** The last file that proved readable. */
  #accepted: PoolFile | undefined;

  readonly name: string | undefined = $derived(this.current && basename(this.current.path, computer.platform));

  /** False when the user cancels. */
  async choose(): Promise<boolean> {
    const title = 'Open a saved condor_status file';
    const [path] = await perch.choosePaths({ title, kind: 'file', start: this.current?.path });
    if (path) await this.open(path);
    return path !== undefined;
  }

  async open(path: string): Promise<void> {
    if (this.isCopying) return;
    this.isCopying = true;
    this.current = await perch.copyPoolFile(path).finally(() => (this.isCopying = false));
  }

  /** Keeps the file that has just been read, or goes back to what was shown before it. */
  settle(isReadable: boolean): void {
    if (!isReadable) this.current = this.current === this.#accepted ? undefined : this.#accepted;
    this.#accepted = this.current;
    if (!this.isCopying) void attempt(() => perch.discardPoolCopies({ except: this.current?.file }));
  }

  close(): void {
    this.current = undefined;
  }
}

export const poolFile = new OpenedPoolFile();
