package io.flotilla.cli.records;

/** A line of input cannot be made into a record. The message goes on from "Line 7 ". */
final class BadLine extends RuntimeException {
  BadLine(String predicate) {
    super(predicate);
  }
}
