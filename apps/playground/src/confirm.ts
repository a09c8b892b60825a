import { button, el } from '@rl/viewer';

/** Asks before something is lost for good. Cancel has the focus, so a key that is pressed twice loses nothing. */
export function confirmLoss(question: string, verb: string): Promise<boolean> {
  const cancel = button('Cancel', () => dialog.close(), 'quiet');
  const confirm = button(verb, () => dialog.close(verb), 'danger');
  const body = el('div', { class: 'stack' }, el('p', {}, question), el('div', { class: 'row' }, cancel, confirm));
  const dialog = el('dialog', { 'aria-label': question }, body);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === verb);
    });
  });
}
