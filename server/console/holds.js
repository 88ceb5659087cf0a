// Words for why the files are not what is served.

const REASONS = {
  manual: 'until someone commits them',
  errors: 'because they bring a new error',
  history: 'because the history cannot be written',
};

/** From the daemon's status. Null if nothing is held, and no rollback is in force. */
export function holdSentence({ held, held_reason: reason, rolled_back_to: rolledBackTo }) {
  if (rolledBackTo) {
    return `Rolled back to generation ${rolledBackTo}. ${held ? 'The files differ, and no' : 'No'} change is served ` +
      'until someone resumes.';
  }
  return held ? `Changes are held ${REASONS[reason] ?? ''}, so the files are not what is served.` : null;
}

export const gateHolds = (commit, bringsError) => commit === 'manual' || (commit === 'clean' && bringsError);

/** Whether a write that changes a value would be held. */
export const wouldBeHeld = (status, bringsError) =>
  status.held || status.rolled_back || gateHolds(status.commit, bringsError);
