/** One entry of HTCondor's job event log. */
export interface LogEvent {
  /** Such as 5 for "Job terminated". */
  code: number;
  cluster: number;
  /** Its ProcId, which is -1 in an event about a whole cluster. */
  proc: number;
  /** As written; see `eventTime`. */
  stamp: string;
  /** The rest of the first line, then the other lines without their indentation. */
  lines: string[];
}

export const EVENT = {
  submitted: 0,
  executing: 1,
  evicted: 4,
  terminated: 5,
  usage: 6,
  shadowError: 7,
  removed: 9,
  held: 12,
  released: 13,
  reconnectFailed: 24,
  /** The first and last events of a cluster that is fed to the queue gradually. */
  clusterSubmitted: 35,
  clusterRemoved: 36,
} as const;

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const DOT = 0x2e;
const HEADER = /^(\d{3}) \((\d+)\.(-?\d+)\.-?\d+\) ([\d/-]+[ T][\d:.]+Z?) ?(.*)/;

/** How many of the bytes hold whole events. The writer may be in the middle of the next, or of a character. */
export function completeLength(bytes: Uint8Array): number {
  for (let end = bytes.lastIndexOf(LINE_FEED); end >= 3; end = bytes.lastIndexOf(LINE_FEED, end - 1)) {
    const start = end - (bytes[end - 1] === CARRIAGE_RETURN ? 4 : 3);
    const startsLine = start === 0 || bytes[start - 1] === LINE_FEED;
    if (startsLine && bytes.subarray(start, start + 3).every((byte) => byte === DOT)) return end + 1;
  }
  return 0;
}

/** The whole events of a log. One that a crash or a full disk left without its closing line is dropped. */
export function parseEvents(text: string): LogEvent[] {
  const events: LogEvent[] = [];
  let open: LogEvent | undefined;
  for (const line of text.split(/\r?\n/)) {
    const header = HEADER.exec(line);
    if (header) {
      const [, code, cluster, proc, stamp = '', title = ''] = header;
      open = { code: Number(code), cluster: Number(cluster), proc: Number(proc), stamp, lines: [title] };
    } else if (line === '...') {
      if (open) events.push(open);
      open = undefined;
    } else {
      open?.lines.push(line.trim());
    }
  }
  return events;
}

export function textIn({ lines }: LogEvent, pattern: RegExp): string | null {
  return lines.map((line) => pattern.exec(line)?.[1]).find((found) => found !== undefined) ?? null;
}

export function numberIn(event: LogEvent, pattern: RegExp): number | null {
  const text = textIn(event, pattern);
  return text === null ? null : Number(text);
}
