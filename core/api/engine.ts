import { accessPointPayloads, type AccessPointCalls } from './access-points.ts';
import { connectionPayloads, type ConnectionCalls, type ConnectionEvents } from './connections.ts';
import { historyPayloads, type HistoryCalls } from './history.ts';
import { holdPayloads, type HoldCalls } from './holds.ts';
import type { Payloads } from './payloads.ts';
import { presetPayloads, type PresetCalls } from './presets.ts';
import { rerunPayloads, type RerunCalls } from './reruns.ts';
import { resultPayloads, type ResultCalls } from './results.ts';
import { sentJobPayloads, type SentJobCalls } from './sent-jobs.ts';
import { storagePayloads, type StorageCalls } from './storage.ts';
import { submissionPayloads, type SubmissionCalls, type SubmissionEvents } from './submissions.ts';
import { transferPayloads, type TransferCalls, type TransferEvents } from './transfers.ts';
import { trialPayloads, type TrialCalls, type TrialEvents } from './trial.ts';
import { watchPayloads, type WatchCalls } from './watch.ts';
import { workbookPayloads, type WorkbookCalls } from './workbook.ts';
import { workspacePayloads, type WorkspaceCalls } from './workspace.ts';

export type EngineCalls = AccessPointCalls &
  ConnectionCalls &
  HistoryCalls &
  HoldCalls &
  PresetCalls &
  RerunCalls &
  ResultCalls &
  SentJobCalls &
  StorageCalls &
  SubmissionCalls &
  TransferCalls &
  TrialCalls &
  WatchCalls &
  WorkbookCalls &
  WorkspaceCalls;
export type EngineEvents = ConnectionEvents & SubmissionEvents & TransferEvents & TrialEvents;

export const enginePayloads: Payloads<EngineCalls> = {
  ...accessPointPayloads,
  ...connectionPayloads,
  ...historyPayloads,
  ...holdPayloads,
  ...presetPayloads,
  ...rerunPayloads,
  ...resultPayloads,
  ...sentJobPayloads,
  ...storagePayloads,
  ...submissionPayloads,
  ...transferPayloads,
  ...trialPayloads,
  ...watchPayloads,
  ...workbookPayloads,
  ...workspacePayloads,
};
