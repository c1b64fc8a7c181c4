package io.flotilla.chaos.driver;

/** A record that a poll has returned. */
public record Fetched(int key, long offset, Content content) {}
