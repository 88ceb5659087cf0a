/* This process: its limits, its standard streams, and the service manager that started it. */
#pragma once

#include "codecs/base/list.h"
#include "codecs/base/text.h"

/* Once, before any thread starts. */
void process_prepare(void);
/* For a daemon, on the thread of its loop. A failed write no longer ends the process. */
void process_prepare_to_serve(void);

/* The folders in which programs keep the user's data, whether or not they exist. */
void process_list_data_folders(string_list *out);

/* How many files and sockets may be open at once. */
size_t process_descriptor_limit(void);
void process_raise_descriptor_limit(void);

/* One that understands colours and the like. */
bool stdout_is_terminal(void);
bool stderr_is_terminal(void);
/* Blocks until all is written, or cannot be. */
void stderr_write(struct text text);

enum service_state {
    SERVICE_READY,
    SERVICE_RELOADING,
    SERVICE_STOPPING,
};

/* Does nothing without a service manager. */
void service_notify(enum service_state state);
