import * as v from 'valibot';

const port = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65535));
export const addressSchema = v.object({ host: v.pipe(v.string(), v.trim(), v.nonEmpty()), port });
export type Address = v.InferOutput<typeof addressSchema>;

export const SSH_PORT = 22;

export function addressInWords({ host, port }: Address): string {
  if (port === SSH_PORT) return host;
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** `[user@]host[:port]`. A user name may itself hold an @, as a domain account does. IPv6 stands in brackets. */
export function parseSshAddress(text: string): { user?: string; host: string; port?: number } | undefined {
  const address = /^(?:ssh:\/\/)?(?:(.+)@)?(?:\[([^\]]+)\]|([^\s:/\\@,]+))(?::(\d+))?\/?$/i;
  const [, user, bracketed, plain, digits] = address.exec(text.trim()) ?? [];
  const host = bracketed ?? plain;
  if (!host || (digits && !v.is(port, Number(digits)))) return undefined;
  return { user, host, port: digits ? Number(digits) : undefined };
}
