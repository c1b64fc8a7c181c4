package io.flotilla.chaos.fault;

/** Whether a fault was seen to take effect, and a sentence with what was seen. */
public record Effect(boolean seen, String evidence) {}
