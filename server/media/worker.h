/* The decoding process. It is this program, started with CHILD_FLAG and a socket as its standard
 * input. It opens no file of a pack: the daemon reads those, and hands over their bytes. */
#pragma once

int worker_main(void);
