const GAP = 36;

/**
 * For a card that sticks to the top of a scrolling form. As it grows or shrinks, the form scrolls by as much, so the
 * field being typed in stays where it is, unless the card would then cover it.
 */
export function holdFieldStill(card: HTMLElement): (() => void) | undefined {
  const scroller = card.closest<HTMLElement>('.scroller');
  if (!scroller) return undefined;
  let height = card.offsetHeight;
  // The browser's own anchoring does nothing at the top of the form, and elsewhere would scroll a second time.
  scroller.style.overflowAnchor = 'none';
  const observer = new ResizeObserver(() => {
    const growth = card.offsetHeight - height;
    height = card.offsetHeight;
    scroller.style.scrollPaddingTop = `${Math.min(height + GAP, scroller.clientHeight / 2)}px`;
    const field = document.activeElement;
    if (!field || !scroller.contains(field) || card.contains(field)) return;
    const room = field.getBoundingClientRect().top - scroller.getBoundingClientRect().top - height - GAP;
    scroller.scrollTop += Math.min(growth, room);
  });
  observer.observe(card);
  return () => observer.disconnect();
}
