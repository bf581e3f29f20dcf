package io.pinwatch.history;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node as its collector last reported it. What a silent node does now is unknown.
 *
 * @param silentSeconds for how long no frame has come; null while they do
 * @param collectorSeconds for how long its collector had run at its last frame
 * @param problems what needs an operator's attention, as sentences
 * @param notes lesser limits of its collector
 */
public record NodeRow(
    String cluster,
    String name,
    int pus,
    @Nullable Integer jobs,
    @Nullable Double busyRatio,
    @Nullable Double stealRatio,
    @Nullable Double silentSeconds,
    double collectorSeconds,
    List<String> problems,
    List<String> notes) {}
