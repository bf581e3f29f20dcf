package io.pinwatch.run;

import org.jspecify.annotations.Nullable;

/**
 * A hardware thread, numbered as the OS numbers it. The other ids are unique across the machine.
 *
 * @param socket the package
 * @param share the part of the run's CPU time on this node that was spent here
 */
public record Pu(
    int pu,
    @Nullable Integer core,
    @Nullable Integer l3,
    @Nullable Integer numa,
    @Nullable Integer socket,
    @Nullable Double share) {}
