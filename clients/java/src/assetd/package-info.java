/**
 * The Java client of assetd. Start at {@link assetd.Assetd} or {@link assetd.LiveView}.
 *
 * <p>One thread, the loop, owns the sockets and all state that is not marked otherwise. Callers read
 * concurrent maps and immutable snapshots, and hand everything else to the loop. The loop never runs a
 * caller's code: {@code Callbacks} moves futures and listeners to other threads.
 */
package assetd;
