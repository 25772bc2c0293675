import { enginePayloads, type EngineCalls, type EngineEvents } from './engine.ts';
import type { Payloads } from './payloads.ts';
import { helpPayloads, shellPayloads, type HelpCalls, type ShellCalls, type ShellEvents } from './shell.ts';

/** Everything that the window may ask for, and everything that it is told. */
export type WindowCalls = EngineCalls & HelpCalls & ShellCalls;
export type WindowEvents = EngineEvents & ShellEvents;

export const windowPayloads: Payloads<WindowCalls> = { ...enginePayloads, ...helpPayloads, ...shellPayloads };

export const APP_ID = 'org.perch.desktop';
export const APP_ORIGIN = 'perch://app';
export const EVENT_CHANNEL = 'event';
