// Everything that the window may ask for, and everything that it is told.
import { archiveApi } from './archive.ts';
import type { Calls } from './call.ts';
import { connectionApi, storageApi, type ConnectionEvents } from './connections.ts';
import { historyApi } from './history.ts';
import { holdApi } from './holds.ts';
import { presetApi } from './presets.ts';
import { rerunApi } from './reruns.ts';
import { resultApi } from './results.ts';
import { runApi } from './runs.ts';
import { helpApi, shellApi, type ShellEvents } from './shell.ts';
import { studyApi } from './studies.ts';
import { standingApi, type StandingEvents } from './standings.ts';
import { submissionApi, type SubmissionEvents } from './submissions.ts';
import { tableApi } from './table.ts';
import { trialApi, type TrialEvents } from './trial.ts';
import { valueApi } from './values.ts';
import { watchApi } from './watch.ts';
import { workspaceApi } from './workspace.ts';

const engineApi = {
  ...archiveApi,
  ...connectionApi,
  ...historyApi,
  ...holdApi,
  ...presetApi,
  ...rerunApi,
  ...resultApi,
  ...standingApi,
  ...runApi,
  ...storageApi,
  ...studyApi,
  ...submissionApi,
  ...tableApi,
  ...trialApi,
  ...valueApi,
  ...watchApi,
  ...workspaceApi,
};
export type EngineCalls = Calls<typeof engineApi>;
export type EngineEvents = ConnectionEvents & StandingEvents & SubmissionEvents & TrialEvents;

export const windowApi = { ...engineApi, ...helpApi, ...shellApi };
export type WindowCalls = Calls<typeof windowApi>;
export type WindowEvents = EngineEvents & ShellEvents;

export const APP_ID = 'org.perch.desktop';
/** The COM class by which Windows passes on a click on a notification. Those it still holds need it never to change. */
export const TOAST_ACTIVATOR = '{2F50BF8F-B033-498D-89AE-B50960641948}';
export const APP_ORIGIN = 'perch://app';
export const EVENT_CHANNEL = 'event';
