package io.pinwatch.history;

import java.util.List;

/**
 * A page of the job list.
 *
 * @param total how many jobs the query selects, on all pages
 * @param more the count was stopped at the total, far beyond this page
 * @param catchingUp the history has yet to read some records, so jobs may be missing
 */
public record JobPage(
    List<ListedJob> jobs, int total, boolean more, int offset, int limit, boolean catchingUp) {}
