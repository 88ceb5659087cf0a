/* Subscriptions. Each session keeps its own, and looks through them in its errands, so that a
 * client with many patterns delays nobody else. */
#pragma once

#include "server/commands/session.h"
#include "server/events/announcement.h"

void pubsub_leave_all(struct session *session);

/* Channels match in any case, and each subscriber sees the name that it asked for. */
void pubsub_announce(struct services *services, const struct news *news);
void pubsub_announce_media(struct services *services, struct text json);
