/* The decoding process. It is this program, started with WORKER_FLAG and a socket as its standard
 * input. It opens no file of a pack: the daemon reads those, and hands over their bytes. */
#pragma once

#define WORKER_FLAG "--decoding-process"

int worker_main(void);
