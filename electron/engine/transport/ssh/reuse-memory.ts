import { randomFillSync } from 'node:crypto';

interface Cipher {
  allocPacket(payloadBytes: number): Buffer;
}

/** A channel's header and the 32 KB that OpenSSH takes at a time: nearly every packet of an upload. */
const FULL_PAYLOAD_BYTES = 9 + 32 * 1024;
const HEADER_BYTES = 5;

/**
 * ssh2 takes new memory for each packet's plain text, which is costly in Electron.
 * This cipher has finished with a packet before the next is made, but for its header, which is the same each time.
 * Others encrypt in place and hand the packet itself to the socket.
 */
export function reusePackets(ciphers: { createCipher(settings: unknown): Cipher }): void {
  const { createCipher } = ciphers;
  ciphers.createCipher = (settings) => {
    const cipher = createCipher(settings);
    if (cipher.constructor.name !== 'AESGCMCipherNative') return cipher;
    const allocPacket = cipher.allocPacket.bind(cipher);
    const full = allocPacket(FULL_PAYLOAD_BYTES);
    cipher.allocPacket = (bytes) =>
      bytes === FULL_PAYLOAD_BYTES ? randomFillSync(full, HEADER_BYTES + bytes) : allocPacket(bytes);
    return cipher;
  };
}

/** Likewise, ssh2 copies each SFTP write into a new buffer. This lends it `spare`, which is in use until the answer. */
export function lend(spare: Buffer, write: () => void): void {
  const { allocUnsafe } = Buffer;
  // There is no hook for it, but that buffer is the first that ssh2 asks for, and it asks at once.
  Buffer.allocUnsafe = (bytes) => {
    Buffer.allocUnsafe = allocUnsafe;
    return bytes <= spare.length ? (spare.subarray(0, bytes) as Buffer<ArrayBuffer>) : allocUnsafe(bytes);
  };
  try {
    write();
  } finally {
    Buffer.allocUnsafe = allocUnsafe;
  }
}
