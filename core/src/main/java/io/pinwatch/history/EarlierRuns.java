package io.pinwatch.history;

import java.util.List;

/**
 * A run, and the same owner's last finished runs of the same job, newest first.
 *
 * @param tooShort the run ended before a finding could open
 */
public record EarlierRuns(ListedJob run, boolean tooShort, List<ListedJob> earlier) {}
