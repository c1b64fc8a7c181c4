package io.flotilla.node.groups;

/** Which protocol a group's members speak, or last spoke. A group of offsets alone is classic. */
public enum GroupType {
  CLASSIC,
  CONSUMER
}
