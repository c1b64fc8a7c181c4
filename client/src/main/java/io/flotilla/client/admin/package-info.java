/** The admin client: one blocking call for each method, on any thread. Depends on link. */
@NullMarked
package io.flotilla.client.admin;

import org.jspecify.annotations.NullMarked;
