// SheetJS does not read which rows and columns an OpenDocument sheet hides.

export type Span = [from: number, to: number];

/** The hidden rows or columns of the sheet at that place, counted from 0, ends included. */
export function hiddenSpans(contentXml: string, sheet: number, of: 'row' | 'column'): Span[] {
  const xml = contentXml.split(/<table:table[\s>]/)[sheet + 1] ?? '';
  const spans: Span[] = [];
  let next = 0;
  for (const [tag] of xml.matchAll(new RegExp(`<table:table-${of}[\\s/>][^<]*`, 'g'))) {
    const count = Number(/-repeated="(\d+)"/.exec(tag)?.[1] ?? 1);
    if (/table:visibility="(?:collapse|filter)"/.test(tag)) spans.push([next, next + count - 1]);
    next += count;
  }
  return spans;
}

/** `spans` are in order, and so must the places be that are asked about. */
export function withinSpans(spans: readonly Span[]): (place: number) => boolean {
  let index = 0;
  return (place) => {
    while (spans[index] && spans[index]![1] < place) index++;
    return place >= (spans[index]?.[0] ?? Infinity);
  };
}
