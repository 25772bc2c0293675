import { protocol } from 'electron';
import { open, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { Readable } from 'node:stream';
import { APP_ORIGIN } from '../../core/api/window.ts';

// CodeMirror writes its theme into a style element, which is why styles may be inline. Scripts may not.
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

const stream = async (path: string): Promise<ReadableStream> =>
  Readable.toWeb((await open(path)).createReadStream()) as ReadableStream;

export function registerAppScheme(): void {
  const privileges = { standard: true, secure: true, supportFetchAPI: true, stream: true, codeCache: true };
  protocol.registerSchemesAsPrivileged([{ scheme: 'perch', privileges }]);
}

/** Serves the bundled window and the saved pool snapshots, and nothing else. */
export function serveApp(home: string): void {
  const bundled = join(import.meta.dirname, 'renderer');
  const folders: Record<string, string> = { '': bundled, assets: join(bundled, 'assets'), pools: join(home, 'pools') };

  protocol.handle('perch', async ({ url }) => {
    const [, folder = '', name] = /^\/(?:(assets|pools)\/)?(\w[\w.-]*)$/.exec(new URL(url).pathname) ?? [];
    const missing = new Response(null, { status: 404 });
    if (!name || !url.startsWith(`${APP_ORIGIN}/`)) return missing;
    const path = join(folders[folder]!, name);
    const isPool = folder === 'pools';
    const body = await (isPool ? stream(path) : readFile(path)).catch(() => undefined);
    if (!body) return missing;
    const type = (!isPool && TYPES[extname(name)]) || 'text/plain';
    const headers = {
      'Content-Type': type,
      'Content-Security-Policy': CONTENT_POLICY,
      'X-Content-Type-Options': 'nosniff',
    };
    return new Response(body, { headers });
  });
}
