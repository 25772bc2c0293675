import { Notification, type BrowserWindow } from 'electron';
import { isOpen, type Submission } from '../../core/study/submission.ts';
import { newsOf, taskbarProgress } from '../../core/study/history/news.ts';

const NO_BAR = -1;
/** An empty bar looks like none. */
const LEAST_SHOWN = 0.03;

/** Gives a listener that keeps the taskbar's bar true, and notifies while the user is in another program. */
export function desktopNews(
  window: BrowserWindow,
  onOpen: (submission: Submission) => void,
): (now: Submission) => void {
  const active = new Map<number, Submission>();
  // One that is not held on to may be collected, and its click lost.
  const shown = new Map<number, Notification>();

  return (now) => {
    const news = newsOf(active.get(now.id), now);
    if (isOpen(now.state)) active.set(now.id, now);
    else active.delete(now.id);

    const progress = taskbarProgress([...active.values()]);
    if (progress) window.setProgressBar(Math.max(progress.done, LEAST_SHOWN), { mode: progress.mode });
    else window.setProgressBar(NO_BAR);

    if (!news || window.isFocused() || !Notification.isSupported()) return;
    const notification = new Notification(news).on('click', () => onOpen(active.get(now.id) ?? now));
    shown.get(now.id)?.close();
    shown.set(now.id, notification);
    notification.show();
  };
}
