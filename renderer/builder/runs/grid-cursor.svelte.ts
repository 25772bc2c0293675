import { withCell, withoutRows, withRowAt, type CellPlace, type Table } from '../../../core/forms/sweep/table.ts';
import { Typing } from '../../ui/typing.svelte.ts';

interface Grid {
  id: string;
  frame: HTMLElement;
  table: Table;
  ontable?: (table: Table) => void;
  onpasted?: (text: string, at: CellPlace) => void;
  hasNames: boolean;
}

/** A grid's current cell and picked rows, with a spreadsheet's keys. */
export class GridCursor {
  readonly typing: Typing;
  /** The box that the current cell is typed in. */
  box: HTMLInputElement | undefined = $state();
  readonly #read: () => Grid;
  #wanted: CellPlace = $state({ row: 0, column: 0 });
  /** The rows that are picked by their numbers, to be removed together. */
  #picked: { table: Table; from: number; to: number } | undefined = $state.raw();

  readonly #table = $derived.by(() => this.#read().table);
  /** The row after the last is where a new one is typed. */
  readonly count: number = $derived.by(() => this.#table.rows.length + (this.#read().ontable ? 1 : 0));
  readonly at: CellPlace = $derived({
    row: Math.max(0, Math.min(this.#wanted.row, this.count - 1)),
    column: Math.max(0, Math.min(this.#wanted.column, this.#table.columns.length - 1)),
  });
  readonly cell: string = $derived(this.#table.rows[this.at.row]?.[this.at.column] ?? '');
  readonly picked: { first: number; last: number } = $derived.by(() => {
    const { from = -1, to = -1 } = this.#picked?.table === this.#table ? this.#picked : {};
    return { first: Math.min(from, to), last: Math.max(from, to) };
  });

  constructor(read: () => Grid, row: number) {
    this.#read = read;
    this.#wanted = { row, column: Number(read().hasNames) };
    this.typing = new Typing(() => ({
      id: read().id,
      element: this.box,
      value: this.cell,
      write: this.#put,
      waits: true,
    }));
    let before = read().table.columns;
    // The cursor stays with its cell when a column of names appears in front.
    $effect.pre(() => {
      const { columns } = this.#table;
      const isShifted = before.length > 0 && columns.slice(1).join() === before.join();
      before = columns;
      if (isShifted) this.#wanted.column++;
    });
  }

  get isEditing(): boolean {
    return this.typing.typed !== undefined;
  }

  /** Where typing starts in a row. Perch fills in the names. */
  get #firstColumn(): number {
    return Number(this.#read().hasNames);
  }

  readonly #put = (text: string): void => {
    if (text !== this.cell) this.#read().ontable?.(withCell(this.#table, this.at, text));
  };

  #focus(): void {
    this.#read().frame.querySelector<HTMLElement>('[role=grid]')!.focus();
  }

  /** False if the cell's text is refused, which then stays the current one. */
  #commit(): boolean {
    this.typing.commit();
    if (this.isEditing) void this.typing.show();
    return !this.isEditing;
  }

  #move(rows: number, columns: number): void {
    if (!this.#commit()) return;
    this.#wanted = { row: this.at.row + rows, column: this.at.column + columns };
    const head = this.#read().frame.querySelector('.names')!.children[this.at.column + 1]!;
    head.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  isPicked(row: number): boolean {
    return row >= this.picked.first && row <= this.picked.last;
  }

  moveTo({ row, column }: CellPlace, isThere: boolean = false): void {
    const name = this.#table.columns[column];
    if (!isThere && !this.#commit()) return;
    this.#wanted = { row, column: Math.max(0, this.#table.columns.indexOf(name ?? '')) };
    this.#picked = undefined;
  }

  show(place: CellPlace): void {
    this.moveTo(place);
    this.#focus();
  }

  /** Starts typing in a new row under the last. */
  addRow(): void {
    if (!this.#commit()) return;
    this.#wanted = { row: this.#table.rows.length, column: this.#firstColumn };
    this.typing.type('');
  }

  pick(row: number, { shiftKey }: MouseEvent): void {
    if (!this.#commit()) return;
    const table = this.#table;
    const start = this.#picked?.table === table ? this.#picked.from : Math.min(this.at.row, table.rows.length - 1);
    this.#picked = { table, from: shiftKey ? start : row, to: row };
    this.#wanted = { ...this.at, row };
  }

  /** Removes that row, or all the picked ones if it is among them. */
  remove(row: number): void {
    const { first, last } = this.isPicked(row) ? this.picked : { first: row, last: row };
    if (row === this.at.row) this.typing.end();
    if (!this.#commit()) return;
    this.#read().ontable!(withoutRows(this.#table, first, last));
    this.#focus();
  }

  whileTyping(event: KeyboardEvent): void {
    const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1, Tab: 0, Escape: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Escape') this.typing.end();
    if (!this.#commit()) return;
    this.#focus();
    if (event.key !== 'Tab') this.#move(step, 0);
    else if (event.shiftKey || this.at.column < this.#table.columns.length - 1) this.#move(0, event.shiftKey ? -1 : 1);
    else this.#move(1, this.#firstColumn - this.at.column);
  }

  onkeydown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    const { key } = event;
    const { ontable } = this.#read();
    // AltGr, which types \ and @ on many keyboards, arrives as Ctrl+Alt.
    const isCommand = event.metaKey || event.ctrlKey !== event.altKey;
    if (key === 'ArrowLeft' || key === 'ArrowRight') this.#move(0, key === 'ArrowLeft' ? -1 : 1);
    else if (!ontable) return;
    else if (key === 'Delete' && (isCommand || this.isPicked(this.at.row))) this.remove(this.at.row);
    else if (key === 'Insert') ontable(withRowAt(this.#table, this.at.row));
    else if (isCommand) return;
    else if (key === 'Delete' || key === 'Backspace') this.#put('');
    else if (key === 'Enter' || key === 'F2') this.typing.type(this.cell);
    else if (key.length === 1) this.typing.type(key);
    else return;
    event.preventDefault();
  }

  onpaste(event: ClipboardEvent): void {
    const { onpasted } = this.#read();
    const text = event.clipboardData!.getData('text/plain');
    const isBlock = /[\t\n]/.test(text.replace(/\r?\n$/, ''));
    // A box takes a few words itself, but would run several cells together.
    if (!onpasted || (event.target instanceof HTMLInputElement && (!isBlock || event.target !== this.box))) return;
    event.preventDefault();
    this.typing.end();
    this.#focus();
    if (text.trim()) onpasted(text, this.at);
    else if (text && !isBlock) this.#put('');
  }

  oncopy(event: ClipboardEvent): void {
    if (event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    event.clipboardData!.setData('text/plain', this.cell);
  }
}
