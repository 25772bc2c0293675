import { pipeline, type Readable } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';

/** Text in pieces, for what may exceed V8's longest string. It is UTF-8 unless marked, as PowerShell's UTF-16 is. */
export function decoded(bytes: Readable): Readable {
  // A failure to read reaches the caller through the last stream.
  return pipeline(bytes, new DecodeStream({ transportLayerEncodingLabel: 'utf-8' }), () => {});
}
