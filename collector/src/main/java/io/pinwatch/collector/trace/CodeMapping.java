package io.pinwatch.collector.trace;

/**
 * A range of a process's addresses that holds code.
 *
 * @param offset where the range starts in its file
 * @param inode 0 if there is no file
 * @param path the file's path, or a name such as {@code [vdso]}
 */
public record CodeMapping(long start, long end, long offset, long inode, String path) {}
