/**
 * The gRPC front: it takes the ports at the start, and loads gRPC when the first call comes. Its
 * connections run on event loops. Depends on its services, and through them on the core.
 */
@NullMarked
package io.flotilla.node.grpc;

import org.jspecify.annotations.NullMarked;
