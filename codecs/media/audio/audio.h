/* The facts of a WAV, Ogg or MP3 file. Its data are its bytes. */
#pragma once

#include "codecs/media/product.h"

media_decoder decode_audio;
/* For the payload of a .hlasset. Audio whose parts do not agree is served without its facts. */
media_decoder decode_stored_audio;
