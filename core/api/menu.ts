/** The menus. The main process draws them; the window owns the keys and carries the commands out. */
export const menus = {
  '&File': [
    { command: 'new', label: '&New job', keys: 'Ctrl+N' },
    { command: 'newFromTemplate', label: 'New from a &template…', keys: 'Ctrl+Shift+N' },
    { command: 'open', label: '&Open…', keys: 'Ctrl+O' },
    { command: 'openPoolFile', label: 'Open a saved &pool…', keys: 'Ctrl+Shift+O' },
    { command: 'save', label: '&Save', keys: 'Ctrl+S' },
    { command: 'saveAs', label: 'Save &as…', keys: 'Ctrl+Shift+S' },
    { command: 'saveTemplate', label: 'Save as te&mplate…', keys: 'Ctrl+Shift+T' },
    { command: 'exportStudy', label: '&Export study…', keys: 'Ctrl+Shift+E' },
    { command: 'submit', label: 'Su&bmit', keys: 'Ctrl+Enter' },
    { command: 'submitAll', label: '&Run all cases', keys: 'Ctrl+Shift+Enter' },
    { command: 'closeTab', label: '&Close tab', keys: 'Ctrl+W' },
    { command: 'closeOtherTabs', label: 'Close the ot&her tabs', keys: 'Ctrl+Shift+W' },
  ],
  '&Edit': [
    { command: 'undo', label: '&Undo', keys: 'Ctrl+Z' },
    { command: 'redo', label: '&Redo', keys: 'Ctrl+Y' },
    { command: 'find', label: '&Find', keys: 'Ctrl+F' },
    { command: 'copyFile', label: 'Copy the &submit file', keys: 'Ctrl+Shift+C' },
  ],
  '&View': [
    { command: 'showBuilder', label: '&Build', keys: 'Ctrl+1' },
    { command: 'showJobs', label: '&Jobs', keys: 'Ctrl+2' },
    { command: 'showPool', label: 'P&ool', keys: 'Ctrl+3' },
    { command: 'showRules', label: 'Pool r&ules', keys: 'Ctrl+4' },
    { command: 'showSettings', label: '&Settings', keys: 'Ctrl+,' },
    { command: 'refresh', label: '&Refresh', keys: 'F5' },
    { command: 'nextPane', label: 'Next &pane', keys: 'F6' },
    { command: 'nextTab', label: '&Next tab', keys: 'Ctrl+Tab' },
    { command: 'previousTab', label: 'Pre&vious tab', keys: 'Ctrl+Shift+Tab' },
    { command: 'moveTabRight', label: 'Move tab ri&ght', keys: 'Ctrl+Shift+PageDown' },
    { command: 'moveTabLeft', label: 'Move tab &left', keys: 'Ctrl+Shift+PageUp' },
  ],
  '&Help': [{ command: 'help', label: '&Help and diagnostics', keys: 'F1' }],
} as const;

export type MenuCommand = (typeof menus)[keyof typeof menus][number]['command'];
