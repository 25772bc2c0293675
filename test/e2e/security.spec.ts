// Electron's security list, as docs/security.md gives it. Every address here is of a server that the test starts.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { windowApi } from '../../core/api/window.ts';
import { expect, test } from './support/app.ts';

async function startWebServer() {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end();
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, requests };
}

test('the window keeps to the security list', async ({ launch }) => {
  const { url, requests } = await startWebServer();
  const { page, electron } = await launch();

  await test.step('the page is sandboxed and isolated, without Node', async () => {
    const preferences = await electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webSecurity: true,
      webviewTag: false,
    });
    expect(await page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in window))).toEqual([]);
  });

  await test.step('only bundled files are served', async () => {
    const paths = ['/index.html', '/assets/..%2F..%2Fmain.js', '/pools/..%2Fperch.db', '/pools/..%5Cperch.db'];
    const statuses = await page.evaluate((all) => Promise.all(all.map(async (p) => (await fetch(p)).status)), paths);
    expect(statuses).toEqual([200, 404, 404, 404]);
  });

  await test.step('the content policy starts from none, and is enforced', async () => {
    const policy = await page.evaluate(async () => (await fetch(location.href)).headers.get('Content-Security-Policy'));
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
    await page.evaluate((address) => {
      window.refused = [];
      addEventListener('securitypolicyviolation', (event) => window.refused.push(event.effectiveDirective));
      const add = (tag, properties) => document.head.append(Object.assign(document.createElement(tag), properties));
      add('script', { textContent: 'window.ran = true' });
      add('script', { src: address });
      add('img', { src: address });
      add('iframe', { src: address });
      fetch(address).catch(() => {});
    }, url);
    await expect
      .poll(() => page.evaluate(() => window.refused.toSorted()))
      .toEqual(['connect-src', 'frame-src', 'img-src', 'script-src-elem', 'script-src-elem']);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
  });

  await test.step('new windows and permissions are denied', async () => {
    expect(await page.evaluate((address) => window.open(address) === null, url)).toBe(true);
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
    const state = await page.evaluate(
      async () => (await navigator.permissions.query({ name: 'clipboard-read' })).state,
    );
    expect(state).toBe('denied');
  });

  await test.step('the preload exposes named calls only', async () => {
    const exposed = await page.evaluate(() => [Object.keys(window.perch), Object.keys(window.perch.calls)]);
    expect(exposed).toEqual([['calls', 'onEvent', 'pathOf'], Object.keys(windowApi)]);
  });

  await test.step('every call checks its payload', async () => {
    // No call takes a big integer.
    const accepted = await page.evaluate(async () => {
      const codes = Object.entries(window.perch.calls).map(async ([name, call]) => [name, (await call(1n)).failure]);
      return (await Promise.all(codes)).filter(([, failure]) => failure?.code !== 'bad-payload');
    });
    expect(accepted).toEqual([]);
  });

  await test.step('another window’s calls are refused', async () => {
    const outcome = await electron.evaluate(async ({ app, BrowserWindow }) => {
      const webPreferences = { preload: `${app.getAppPath()}/out/preload.cjs` };
      const other = new BrowserWindow({ show: false, webPreferences });
      await other.loadURL('data:text/html,');
      return other.webContents.executeJavaScript('perch.calls.recall()').finally(() => other.destroy());
    });
    expect(outcome.failure.code).toBe('wrong-sender');
  });

  await test.step('navigation is denied', async () => {
    const wasPrevented = await electron.evaluate(({ BrowserWindow }, address) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(address)}`);
      return new Promise((resolve) => webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)));
    }, url);
    expect(wasPrevented).toBe(true);
  });

  expect(requests).toEqual([]);
});
