/* eslint-disable @typescript-eslint/no-require-imports -- CommonJS is the quickest way to start Electron. */
const { app, BrowserWindow } = require('electron');

app.setPath('userData', process.env.PERCH_HOME);
app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadFile('index.html'));
