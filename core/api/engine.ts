import {
  accessPointPayloads,
  connectionPayloads,
  storagePayloads,
  type AccessPointCalls,
  type ConnectionCalls,
  type ConnectionEvents,
  type StorageCalls,
} from './connections.ts';
import { historyPayloads, type HistoryCalls } from './history.ts';
import { holdPayloads, type HoldCalls } from './holds.ts';
import type { Payloads } from './payloads.ts';
import { presetPayloads, type PresetCalls } from './presets.ts';
import { rerunPayloads, type RerunCalls } from './reruns.ts';
import { resultPayloads, type ResultCalls } from './results.ts';
import { submissionPayloads, type SubmissionCalls, type SubmissionEvents } from './submissions.ts';
import { trialPayloads, type TrialCalls, type TrialEvents } from './trial.ts';
import { watchPayloads, type WatchCalls } from './watch.ts';
import { workbookPayloads, workspacePayloads, type WorkbookCalls, type WorkspaceCalls } from './workspace.ts';

export type EngineCalls = AccessPointCalls &
  ConnectionCalls &
  HistoryCalls &
  HoldCalls &
  PresetCalls &
  RerunCalls &
  ResultCalls &
  StorageCalls &
  SubmissionCalls &
  TrialCalls &
  WatchCalls &
  WorkbookCalls &
  WorkspaceCalls;
export type EngineEvents = ConnectionEvents & SubmissionEvents & TrialEvents;

export const enginePayloads: Payloads<EngineCalls> = {
  ...accessPointPayloads,
  ...connectionPayloads,
  ...historyPayloads,
  ...holdPayloads,
  ...presetPayloads,
  ...rerunPayloads,
  ...resultPayloads,
  ...storagePayloads,
  ...submissionPayloads,
  ...trialPayloads,
  ...watchPayloads,
  ...workbookPayloads,
  ...workspacePayloads,
};
