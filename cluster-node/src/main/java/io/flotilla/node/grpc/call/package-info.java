/**
 * What all gRPC calls share: their threads, their memory, their failures, and the way to the node
 * that can answer. Depends on the core only for the reasons of its refusals.
 */
@NullMarked
package io.flotilla.node.grpc.call;

import org.jspecify.annotations.NullMarked;
