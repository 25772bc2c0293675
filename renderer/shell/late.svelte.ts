type Parts = typeof import('./late-parts.ts');

/** What the first screen does not need. `parts` is undefined for the window's first moments. */
class Late {
  parts: Parts | undefined = $state.raw();

  async load(): Promise<void> {
    this.parts = await import('./late-parts.ts');
  }
}

export const late = new Late();
