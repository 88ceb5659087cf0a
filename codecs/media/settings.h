#pragma once

#include "codecs/media/import/settings.h"
