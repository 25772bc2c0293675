// Loaded into both apps. It prints each selector of PROBE_SELECTORS once a frame that holds it has been drawn.
// A driver such as Playwright would slow what it measures.
/* eslint-disable @typescript-eslint/no-require-imports -- Electron's --require takes CommonJS. */
const { app } = require('electron');

const drawn = (selector) => `new Promise((resolve) => {
  const look = () => {
    if (!document.querySelector(${JSON.stringify(selector)})) return;
    changes.disconnect();
    requestAnimationFrame(() => setTimeout(resolve));
  };
  const changes = new MutationObserver(look);
  changes.observe(document, { childList: true, subtree: true });
  look();
})`;

app.once('web-contents-created', (_event, contents) => {
  contents.once('dom-ready', async () => {
    for (const selector of JSON.parse(process.env.PROBE_SELECTORS)) {
      await contents.mainFrame.executeJavaScript(drawn(selector));
      console.log(selector);
    }
  });
});
