#pragma once

#include "store/world/scenes.h"
