type Parts = typeof import('../late-parts.ts');

class Late {
  /** Undefined for the window's first moments. */
  parts: Parts | undefined = $state.raw();

  async load(): Promise<Parts> {
    return (this.parts ??= await import('../late-parts.ts'));
  }
}

export const late = new Late();
