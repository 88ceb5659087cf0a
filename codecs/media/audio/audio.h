/* WAV, Ogg and MP3, through libsndfile. */
#pragma once

#include "codecs/media/product.h"

media_decoder decode_audio;
