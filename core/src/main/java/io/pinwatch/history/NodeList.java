package io.pinwatch.history;

import java.util.List;

/**
 * The first nodes that a query selects.
 *
 * @param total how many nodes match the search
 * @param troubled how many of those have a problem
 * @param more further nodes follow the rows
 * @param whole every partition of the analysis has answered
 */
public record NodeList(List<NodeRow> rows, int total, int troubled, boolean more, boolean whole) {}
