/** The timeout that `setup` gives every hook and plugin. It is the longest that all the agents allow. */
export const hookTimeoutSeconds = 30;

/** When a hook gives up, with time left to say so. Late is better than never. */
export const hookDeadlineMs: number = (hookTimeoutSeconds - 3) * 1000;
