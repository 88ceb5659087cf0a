/* The daemon's wiring: it makes the services, and hands what one reports to the others. */
#pragma once

#include "config/config.h"

enum exit_status {
    EXIT_FINE = 0,
    EXIT_CONTENT = 1, /* Errors in content, or not found. */
    EXIT_USAGE = 2,   /* Or the configuration, the state or the connection. */
    EXIT_BUSY = 75,   /* Another program holds a port or the ledger. It is EX_TEMPFAIL. */
};

/* Serves until a signal ends it, or it cannot start. */
enum exit_status daemon_run(const struct config *config, const struct config_request *command_line);
