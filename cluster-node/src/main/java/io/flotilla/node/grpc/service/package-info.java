/**
 * Translates each method of flotilla.v1 into calls of the core, where the rules are. Each class
 * names its thread. Depends on partitions, groups, lag and the cluster.
 */
@NullMarked
package io.flotilla.node.grpc.service;

import org.jspecify.annotations.NullMarked;
