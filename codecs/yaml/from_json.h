#pragma once

#include "codecs/yaml/convert.h"
