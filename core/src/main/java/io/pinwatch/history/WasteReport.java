package io.pinwatch.history;

import java.util.List;

/**
 * Totals over whole days in UTC.
 *
 * @param since when the first day begins, in epoch milliseconds
 * @param until when the last day ends
 * @param rows one for each key, the most waste first
 * @param more there are further keys, with less waste
 * @param total of all jobs, with or without a key; or of one key's jobs, if a key was asked for
 * @param days the total for each day that has jobs, oldest first
 * @param catchingUp the history has yet to read some records, so the totals may be too low
 */
public record WasteReport(
    Dimension by,
    long since,
    long until,
    List<WasteRow> rows,
    boolean more,
    WasteRow total,
    List<WasteRow> days,
    boolean catchingUp) {}
